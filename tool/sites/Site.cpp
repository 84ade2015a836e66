#include "sites/Site.h"

#include <algorithm>

namespace looplift::sites {
namespace {

using namespace ir;

/// Whether a For that lies in no other may be left early.
bool endsEarly(const Body &body) {
  return std::ranges::any_of(body, [](const Stmt &stmt) {
    return stmt.kind == Stmt::Kind::For ? !effectsOf(stmt).left.empty()
                                        : endsEarly(stmt.body) || endsEarly(stmt.otherwise);
  });
}

} // namespace

bool Site::guardsLazily() const {
  return guardsSearch() || (kind == Kind::HostOnly && hasOwnText() && assumesFlag);
}

bool Site::guardsSearch() const {
  return kind == Kind::HostOnly && hasOwnText() &&
         std::ranges::any_of(plan.nests(),
                             [](const NestPtr &nest) { return endsEarly(nest->body); });
}

void Site::makeRare() {
  rare = true;
  plan.narrowIndices = false;
  plan.work.inlineOperations = {};
  plan.steps.clear();
  for (Launch &launch : plan.launches) {
    launch.variants.clear();
    launch.hints = {};
  }
}

} // namespace looplift::sites
