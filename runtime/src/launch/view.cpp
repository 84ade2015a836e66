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
/// Those of a flat array are small, and a loop over the parts of a mesh may have one for each.
constexpr int maxFlatViewsOfOneRoot = 24;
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
  const auto found = std::ranges::find_if(items, [&, hash = request.hash()](const Item &item) {
    return item.hash == hash && item.view->request == request && item.view->isCurrent();
  });
  if (found == items.end())
    return nullptr;
  std::rotate(items.begin(), found, std::next(found));
  items.front().view->fresh = false;
  return items.front().view.get();
}

View &ViewCache::insert(const Request &request) {
  static std::uint64_t count = 0;
  const int mostOfRoot = request.rank == 0 ? maxFlatViewsOfOneRoot : maxViewsOfOneRoot;
  int ofRoot = 0;
  std::erase_if(items, [&](const Item &item) {
    return !item.view->isCurrent() ||
           (item.view->request.root == request.root && ++ofRoot >= mostOfRoot);
  });
  items.resize(std::min(items.size(), maxViews - 1));
  View &view = *items.insert(items.begin(), {request.hash(), std::make_unique<View>()})->view;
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
