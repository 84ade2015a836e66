// Finds the code that a signal may run. It can interrupt anything, so it must not call the runtime.
//   void stop(int) { interrupted = 1; }          needs no guard, and costs nothing
//   void probe(int) { seen = u[77]; }            would need one: the host is kept current instead
#pragma once

#include "guards/Summaries.h"

namespace looplift::guards {

class Handlers {
public:
  Handlers(const Context &context, const Summaries &summaries);

  [[nodiscard]] bool isHandler(std::size_t function) const { return handlers.contains(function); }
  /// The handlers, and all that they may call.
  [[nodiscard]] const std::set<std::size_t> &reached() const { return closure; }
  /// Whether the call uses a flag that a handler uses too.
  [[nodiscard]] bool usesFlag(const ir::HostCall &call) const;

private:
  std::set<std::size_t> handlers;
  std::set<std::size_t> closure;
  std::set<unsigned> flags;
};

} // namespace looplift::guards
