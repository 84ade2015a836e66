// What the runtime remembers of a site from one launch to the next. Needs the runtime's lock.
#ifndef LOOPLIFT_LAUNCH_SITE_STATE_H
#define LOOPLIFT_LAUNCH_SITE_STATE_H

#include "launch/survey.h"
#include "launch/view.h"
#include "observe/statistics.h"
#include "support/entry.h"

namespace looplift {

struct SiteState {
  static SiteState &of(Site &site) {
    if (site.state == nullptr)
      site.state = &instance<std::deque<SiteState>>().emplace_back(
          SiteState{instance<Statistics>().addSite(site)});
    return *site.state;
  }

  SiteFigures &figures;
  /// By array.
  std::vector<ViewCache> views = {};
  /// The most recently used last.
  std::vector<std::shared_ptr<Survey>> surveys = {};
  /// Possible boxes have stood in its way.
  bool tooCoarse = false;
};

} // namespace looplift

#endif
