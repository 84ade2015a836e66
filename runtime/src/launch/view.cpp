#include "launch/view.h"

#include "host/stacks.h"
#include "memory/sharing.h"
#include "support/entry.h"
#include "support/parallel.h"

#include <utility>

namespace looplift {
namespace {

constexpr std::size_t maxViews = 32;
/// A box that changes at every launch must not push out the views of other roots.
constexpr int maxViewsOfOneRoot = 6;
/// Rows whose walk takes as long as it does to start a thread.
constexpr double rowsPerThread = 4000;

double rowsOf(const Request &request) {
  double rows = 0;
  if (request.rank > 0)
    for (const Touch &touch : request.allTouches()) {
      RowBox box;
      for (box.rank = 0; box.rank < request.rank; ++box.rank)
        box.ranges[box.rank] = touch.indices(box.rank);
      rows += box.volume();
    }
  return rows;
}

bool tryWalk(View &view, bool besideOthers) {
  auto found = walk(view.request, besideOthers);
  if (!found)
    return false;
  view.footprint = std::move(found->footprint);
  view.layout = std::move(found->layout);
  if (view.layout.bytes == view.footprint.all)
    view.layout.bytes = view.footprint.all;
  view.doubtfulWrites = view.footprint.written - view.footprint.certain;
  view.doubled = view.layout.doubled;
  view.box = view.layout.box;
  view.columns = view.layout.columns;
  return true;
}

void watch(View &view) {
  auto &coherence = instance<Coherence>();
  const Footprint &footprint = view.footprint;
  view.spoiled = footprint.failure != nullptr;
  view.tablesWatch = coherence.contents.add(footprint.tables);
  if (footprint.hasPossible && !view.request.hostOnly)
    view.lifetimeWatch = coherence.lifetimes.add(footprint.all);
}

} // namespace

void View::classify() {
  if (const std::uint64_t epoch = Sharing::epoch(); std::exchange(sharingEpoch, epoch) == epoch)
    return;
  const ByteSet &stacks = knownStacks();
  onStack = footprint.all & stacks;
  onStack |= footprint.tables & stacks;
  shared = instance<Sharing>().partOf(footprint.all);
  shared |= instance<Sharing>().partOf(footprint.tables);
  writesAlias = footprint.written.overlaps(instance<Sharing>().mappings().aliased);
}

View *ViewCache::find(const Request &request) {
  const auto found = std::ranges::find_if(
      views, [&](const auto &view) { return view->request == request && view->isCurrent(); });
  if (found == views.end())
    return nullptr;
  std::rotate(views.begin(), found, std::next(found));
  views.front()->fresh = false;
  return views.front().get();
}

View &ViewCache::insert(const Request &request) {
  static std::uint64_t count = 0;
  int ofRoot = 0;
  std::erase_if(views, [&](const auto &view) {
    return !view->isCurrent() ||
           (view->request.root == request.root && ++ofRoot >= maxViewsOfOneRoot);
  });
  views.resize(std::min(views.size(), maxViews - 1));
  View &view = **views.insert(views.begin(), std::make_unique<View>());
  view.request = request;
  view.number = ++count;
  return view;
}

void walkViews(std::span<View *const> views) {
  double rows = 0;
  for (const View *view : views)
    rows += views.size() > 1 ? rowsOf(view->request) : 0;
  std::vector<char> walked(views.size(), 0);
  if (rows > 2 * rowsPerThread)
    forEachInParallel(
        views.size(),
        static_cast<unsigned>(std::min<double>(rows / rowsPerThread, availableThreads())),
        [&](std::size_t index, unsigned) {
          walked[index] = static_cast<char>(tryWalk(*views[index], true));
        });
  for (std::size_t index = 0; index < views.size(); ++index) {
    if (walked[index] == 0)
      tryWalk(*views[index], false);
    watch(*views[index]);
  }
}

} // namespace looplift
