// Says why everything is made current at a call, and what the user can do about it.
//   'render' is unseen code
// An example for --effects always has a COUNT to fill in: only the user knows what a library does.
#pragma once

#include "guards/CallGuards.h"

namespace looplift::guards {

struct Cause {
  ir::Location where;
  std::string name;
  std::string explanation; ///< Empty if there is nothing to report.
  std::string remedy;

  /// "FILE:LINE: NAME", as a string in C.
  [[nodiscard]] std::string literal() const;
};

/// `threadsMeet`: the call synchronises, and the program may have threads.
Cause causeOf(const ir::HostCall &call, const CallGuards &needs, bool threadsMeet,
              const ir::HostProgram &program);
/// For unseen code that reaches only the memory that has been exposed.
Cause causeOfConfined(const ir::HostCall &call, const ir::HostProgram &program);
/// For a call after which nothing may stay on the device.
ir::CopyPoint sharingBy(const ir::HostCall &call, const ir::HostProgram &program);

/// For a function because of which nothing ever does.
ir::CopyPoint sharingAt(const ir::HostFunction &function, const std::string &cause,
                        std::string remedy);
Cause causeOfWait(const ir::HostCall &region, const ir::HostCall &wait);

} // namespace looplift::guards
