// Which side a site should run on, from the settings, the process's state and the site's costs.
#ifndef LOOPLIFT_LAUNCH_ADVICE_H
#define LOOPLIFT_LAUNCH_ADVICE_H

#include "cost/estimates.h"

namespace looplift {

struct Advice {
  Side side = Side::Host;
  /// Why the host runs the site, if it does.
  const char *reason = nullptr;
  /// It is left so early there that it should seldom ask.
  bool isQuick = false;
};

/// Unless the advice is the host, the device has started.
Advice adviseOn(const Site &site, const Work &counted);
/// The reason for a site that is met while the program would notice floating-point exceptions.
const char *adviseOnTraps(const Site &site);

} // namespace looplift

#endif
