#include "launch/placement.h"

#include "launch/reasons.h"
#include "memory/packing.h"
#include "support/disturbances.h"
#include "support/entry.h"
#include "support/probe.h"

#include <cmath>

namespace looplift {
namespace {

using Mirrors = std::vector<std::shared_ptr<Mirror>>;

/// A mirror that has outgrown its memory this often is given room to spare.
constexpr int growthsBeforeSlack = 3;
/// A view no larger than this joins a flat mirror that it merely touches.
constexpr std::size_t smallView = 256;

bool isFlat(const Layout &layout) { return layout.box.rank == 0; }

class Placer {
public:
  Placer(View &view, const char *name) : view(view), name(name), layout(std::move(view.layout)) {
    if (isFlat(layout))
      spacing = Affine{static_cast<std::int64_t>(view.request.root)};
  }

  const char *run() {
    findNeighbours();
    if (!spacing && flatten())
      findNeighbours();
    for (const auto &mirror : neighbours)
      if (const auto place = placeIn(mirror->layout))
        return settle(mirror, *place);
    if (growNeighbours())
      return nullptr;
    if (!view.request.mayBePacked || !packIfRagged(layout))
      layout.makeRoomForWalls();
    // A layout is aligned for the view that it was made for.
    const Affine place = toCells(identityIn(layout)).value();
    const auto mirror = create(std::move(layout), {});
    return mirror ? settle(mirror, place) : reason::deviceMemory;
  }

private:
  /// `trace[n] = ...` touches a new cell each step, close to the last.
  [[nodiscard]] bool continues(const Layout &other) const {
    if (!isFlat(layout) || !isFlat(other))
      return false;
    const Span mine = layout.bytes.hull();
    const Span theirs = other.bytes.hull();
    return other.rows[0].pointer == layout.rows[0].pointer ||
           (mine.size() <= smallView && theirs.size() <= smallView * pageSize &&
            (mine.begin == theirs.end || mine.end == theirs.begin));
  }

  void findNeighbours() {
    const Span hull = layout.bytes.hull();
    neighbours = coherence.mirrors.overlapping({hull.begin - pageSize, hull.end + pageSize});
    std::erase_if(neighbours, [&](const auto &mirror) {
      return mirror->thread != view.request.thread ||
             !(mirror->layout.bytes.overlaps(layout.bytes) || continues(mirror->layout));
    });
    std::ranges::sort(neighbours, std::greater(),
                      [](const auto &mirror) { return mirror->layout.size(); });
  }

  [[nodiscard]] bool looksLikeOneBlock() const {
    const Span hull = layout.bytes.hull();
    const std::size_t bytes = layout.bytes.bytes();
    if (layout.bytes.spans().size() * 2 <= layout.rows.size() && hull.size() <= 2 * bytes)
      return true;
    return std::ranges::any_of(neighbours, [&](const auto &mirror) {
      const Span block = mirror->layout.bytes.hull();
      return isFlat(mirror->layout) && hull.size() <= 2 * (block.size() + bytes) &&
             (block.contains(hull) || (layout.bytes & block).spans().size() > 1);
    });
  }

  /// A table over one block shares the block's flat mirror.
  bool flatten() {
    if (!looksLikeOneBlock())
      return false;
    spacing = hostSpacing(layout);
    if (spacing &&
        !std::ranges::all_of(spacing->strides, [&](auto each) { return isAligned(each); }))
      spacing.reset();
    if (spacing)
      layout = Layout::flat(spacing->origin, layout.bytes.hull(), layout.unit);
    return spacing.has_value();
  }

  [[nodiscard]] bool isAligned(std::int64_t bytes) const { return bytes % view.request.unit == 0; }

  /// From the place of the layout's rows to that of the view's cells.
  [[nodiscard]] std::optional<Affine> toCells(Affine place) const {
    if (place.countsSlots)
      return view.request.mayBePacked ? std::optional(place) : std::nullopt;
    if (spacing)
      place = {place.origin + spacing->origin - static_cast<std::int64_t>(layout.rows[0].pointer),
               spacing->strides};
    if (!isAligned(place.origin) ||
        !std::ranges::all_of(place.strides, [&](auto stride) { return isAligned(stride); }))
      return std::nullopt;
    return place;
  }

  [[nodiscard]] std::optional<Affine> placeIn(const Layout &outer) const {
    const auto place = locate(layout, outer);
    return place ? toCells(*place) : std::nullopt;
  }

  /// A flat view can lie in any row, but has no say in how the others are indexed.
  [[nodiscard]] bool takesPacked(const Mirrors &parts) const {
    const auto isPacked = [](const auto &part) { return part->layout.packing.has_value(); };
    return isFlat(layout) ? std::ranges::any_of(parts, isPacked) : view.request.mayBePacked;
  }

  bool growNeighbours() {
    std::optional<Layout> plan;
    Mirrors parts;
    for (const auto &mirror : neighbours) {
      const bool slack = parts.empty() && mirror->growths >= growthsBeforeSlack;
      if (auto both =
              plan ? unite(*plan, mirror->layout, slack) : unite(mirror->layout, layout, slack)) {
        plan = std::move(both);
        parts.push_back(mirror);
      }
    }
    if (plan && !plan->hasSameFrame(parts[0]->layout) && takesPacked(parts))
      packIfRagged(*plan);
    const auto place = plan ? placeIn(*plan) : std::nullopt;
    if (!place)
      return false;
    const auto mirror = create(std::move(*plan), parts);
    if (mirror) {
      settle(mirror, *place);
      return true;
    }
    for (const auto &part : parts) {
      part->writeBack(allMemory);
      coherence.retire(part);
    }
    return false;
  }

  /// A mirror with this layout that has taken in `parts`. Null if there is no memory.
  std::shared_ptr<Mirror> create(Layout plan, const Mirrors &parts) {
    for (const auto &part : parts)
      coherence.use(*part);
    std::shared_ptr<Mirror> mirror;
    if (!parts.empty() && plan.hasSameFrame(parts[0]->layout)) {
      mirror = parts[0];
      coherence.mirrors.erase(*mirror);
    } else {
      mirror = std::make_shared<Mirror>();
      mirror->cells = coherence.allocate(plan.size());
      if (mirror->cells && plan.packing)
        mirror->starts = coherence.allocate(plan.box.volume() * sizeof(std::int64_t));
      if (!mirror->cells || (plan.packing && !mirror->starts))
        return nullptr;
      mirror->noteChange();
      mirror->growths = parts.empty() ? 0 : parts[0]->growths + 1;
      mirror->thread = view.request.thread;
      mirror->name = parts.empty() ? name : parts[0]->name;
    }
    mirror->layout = std::move(plan);
    mirror->uploadStarts();
    for (const auto &other : neighbours)
      if (other != mirror && other->cells)
        takeOver(*mirror, other, std::ranges::find(parts, other) != parts.end());
    coherence.mirrors.insert(mirror);
    Coherence::noteGrowth();
    return mirror;
  }

  void takeOver(Mirror &mirror, const std::shared_ptr<Mirror> &other, bool isPart) {
    const bool flat = isFlat(mirror.layout);
    const bool covered = isPart || mirror.layout.bytes.contains(other->layout.bytes);
    const bool simple = mirror.layout.doubled.empty() && other->layout.doubled.empty();
    if (isPart || (covered && simple && (flat || !coherence.inUse(*other)))) {
      mirror.absorb(*other);
      coherence.retire(other);
    } else if (covered && other.use_count() == holdersOfUnviewed) {
      other->writeBack(allMemory);
      coherence.retire(other);
    } else if (flat && !isFlat(other->layout)) {
      ++other->generation;
      ++disturbances;
    }
  }

  const char *settle(const std::shared_ptr<Mirror> &mirror, const Affine &place) {
    const auto furthest = [](Range range) {
      return std::max(std::abs(static_cast<double>(range.first)),
                      std::abs(static_cast<double>(range.last)));
    };
    view.mirror = mirror;
    view.generation = mirror->generation;
    view.place = place;
    view.mirrorSize = static_cast<std::size_t>(mirror->layout.size());
    view.tickets = {};
    view.writtenPlaces = {};
    view.reach = furthest(view.columns) + 16;
    for (int level = 0; level < view.box.rank; ++level)
      view.reach += (furthest(view.box.ranges[level]) + 1) *
                    std::abs(static_cast<double>(place.strides[level]));
    coherence.use(*mirror);
    return nullptr;
  }

  /// The index and `neighbours`.
  static constexpr long holdersOfUnviewed = 2;

  Coherence &coherence = instance<Coherence>();
  View &view;
  const char *name;
  Layout layout;
  /// Set if the layout is flat: the host addresses of the view's cells.
  std::optional<Affine> spacing;
  /// The largest first.
  Mirrors neighbours;
};

} // namespace

const char *place(View &view, const char *name) {
  // A work array that is allocated anew in each step tends to get the same address.
  if (view.keepsItsPlace() && view.request.exits == Exits::None &&
      view.mirror->layout.bytes == view.footprint.all && instance<Coherence>().wake(view.mirror))
    return nullptr;
  view.mirror.reset();
  if (view.layout.rows.empty()) {
    auto again = walk(view.request);
    // Other pages than before may be readable.
    view.spoiled =
        !again || again->layout.rows.empty() || again->footprint.all != view.footprint.all;
    if (view.spoiled)
      return reason::unknownExtent;
    view.layout = std::move(again->layout);
  }
  const char *failure = Placer(view, name).run();
  view.layout = {};
  return failure;
}

} // namespace looplift
