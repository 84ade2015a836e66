// Ordered scatters: looplift/templates/scatter.h. They stand apart so that other programs link no
// sort.
#include "looplift/templates/scatter.h"

#include "backend/scatter.h"
#include "launch/attempt.h"
#include "launch/reasons.h"
#include "observe/statistics.h"
#include "support/entry.h"
#include "support/settings.h"

#include <bit>
#include <cmath>
#include <utility>

namespace looplift {

struct ScatterHistory {
  /// The order of one slice's slots.
  struct Plan {
    std::int64_t slots = 0;
    std::weak_ptr<DeviceBlock> memory;
  };

  void dropPlans() const {
    for (const auto &[first, plan] : plans)
      instance<Heap>().takeBack(plan.memory);
  }
  /// Cells that keep changing, as those of particles do, are not worth a wait in each launch.
  void outdate() {
    constexpr int longestPause = 256;
    dropPlans();
    pause = penalty;
    penalty = std::min((2 * penalty) + 2, longestPause);
    isRestless = isRestless || pause > 0;
  }

  /// By their first slots, for a launch with so many in all, and so many iterations a slice.
  std::map<std::int64_t, Plan> plans;
  double slots = 0;
  std::int64_t slice = 0;
  /// Its plans have been outdated twice in a row, so its slices leave them no room.
  bool isRestless = false;
  /// The bytes that the plans of all scatters may take beside its slices.
  std::size_t room = 0;
  /// Launches without a plan that an outdated one costs, and how many of them are left.
  int penalty = 0;
  int pause = 0;
};

namespace {

static_assert(mostScatteredArrays == backend::Targets::capacity);

/// Enough to keep the device busy: a slice has so many slots or so many threads.
constexpr double slotsOfSlice = 0x1p21;
constexpr double threadsOfSlice = 0x1p15;
constexpr double mostSlotsOfSlice = 0x1p27;
/// A larger sort is quicker by the slot, up to this size.
constexpr double slotsOfLargeSlice = 0x1p23;
/// All threads have the slots that the busiest needs, which the count of the work knows nothing of.
constexpr double mostSlotsOfOperation = 4;
/// At most, with its share of the sort.
constexpr double bytesOfSlot = 25;
/// A slice and the plans may take that share of the arrays' bytes, or bring the total to so many.
constexpr double shareOfArrays = 0.28;
constexpr double smallTotal = 288 << 20;
/// For the plans, until the arrays' size is known.
constexpr double firstRoom = 8 << 20;

/// By a site, and a scatter's place in it.
struct Histories : std::map<std::pair<const SiteState *, int>, ScatterHistory> {};

struct Flag {
  unsigned *fails = reinterpret_cast<unsigned *>(backend::allocateShared(sizeof(unsigned)));
};

double bytesOfArrays() {
  double bytes = 0;
  instance<Coherence>().mirrors.forEachOverlapping(
      allMemory, [&](const auto &mirror) { bytes += mirror->layout.size(); });
  return bytes;
}

const Mirror *mirrorOf(const Array *array) {
  return static_cast<const Operand *>(array)->placed().mirror.get();
}

} // namespace

class ScatterPasses {
public:
  /// Gives each cell of the arrays' mirrors a key. `end` is one more than the last.
  struct Numbering {
    backend::Targets targets{};
    std::int64_t end = 1;

    explicit Numbering(const AnyScatter &scatter) {
      for (const Array *array : std::span(scatter.arrays, scatter.arrayCount))
        if (const Mirror *mirror = mirrorOf(array); mirror != nullptr && !find(*mirror)) {
          targets.firstKey[targets.count] = static_cast<unsigned>(end);
          targets.firstCell[targets.count++] = mirror->cells.get();
          end += (array->room().size() / scatter.cellSize) + 1;
        }
    }
    [[nodiscard]] std::optional<unsigned> find(const Mirror &mirror) const {
      for (int at = 0; at < targets.count; ++at)
        if (targets.firstCell[at] == mirror.cells.get())
          return targets.firstKey[at];
      return std::nullopt;
    }
  };

  static void recordAndAdd(BoxList &boxes, std::initializer_list<AnyScatter *> all,
                           KernelStart start) {
    const AnyScatter &shortest = *std::ranges::min(all, {}, &AnyScatter::slice);
    const TiledBox whole = boxes[0];
    const Axis range =
        shortest.sliceAxis == noSlices ? shortest.outer : whole.axes[shortest.sliceAxis];
    const bool isSliced = range.count > shortest.slice;
    for (std::int64_t first = 0; first < range.count && isAlive(); first += shortest.slice) {
      Axis part = range;
      part.first += first * range.step;
      part.count = std::min(shortest.slice, range.count - first);
      if (isSliced) {
        TiledBox box = whole;
        box.axes[shortest.sliceAxis] = part;
        boxes.makeOnly(box);
      }
      for (AnyScatter *scatter : all)
        clear(*scatter, part);
      start();
      for (const AnyScatter *scatter : all)
        if (isAlive() && scatter->slots > 0)
          add(*scatter);
    }
    if (isSliced)
      boxes.makeOnly(whole);
  }

private:
  static bool isAlive() { return instance<Attempt>().isAlive(); }

  static unsigned *wordsOf(const AnyScatter &scatter) {
    return reinterpret_cast<unsigned *>(scatter.groups);
  }

  static void clear(AnyScatter &scatter, const Axis &part) {
    scatter.firstSlot = (part.first - scatter.outer.first) / part.step * scatter.each;
    scatter.slots = part.count * scatter.each;
    if (scatter.slots > 0)
      backend::zero(reinterpret_cast<char *>(scatter.keys), scatter.slots * sizeof(unsigned));
  }

  /// False if the slots' cells have another order now.
  static bool regroup(const AnyScatter &scatter, const backend::Groups &groups) {
    unsigned *fails = instance<Flag>().fails;
    *fails = 0;
    backend::regroup(scatter.keys, groups, wordsOf(scatter), scatter.sortRoom, fails);
    backend::wait();
    return *fails == 0;
  }

  static void add(const AnyScatter &scatter) {
    const Numbering numbering(scatter);
    const std::int64_t slots = scatter.slots;
    ScatterHistory &history = *scatter.history;
    ScatterHistory::Plan &plan = history.plans[scatter.firstSlot];
    std::shared_ptr<DeviceBlock> memory = plan.memory.lock();
    const auto groups = [&] {
      return backend::Groups{.slots = static_cast<int>(slots),
                             .order = memory ? reinterpret_cast<unsigned *>(memory->get())
                                             : wordsOf(scatter),
                             .count = wordsOf(scatter) + (3 * slots),
                             .keys = wordsOf(scatter) + slots,
                             .starts = wordsOf(scatter) + (2 * slots)};
    };
    if (memory && plan.slots == slots && regroup(scatter, groups())) {
      history.penalty /= 2;
    } else {
      if (memory)
        history.outdate();
      memory = nullptr;
      if (history.pause == 0 && instance<Flag>().fails != nullptr)
        memory = instance<Heap>().lend(slots * sizeof(unsigned), history.room);
      plan = {slots, memory};
      backend::group(scatter.keys, std::bit_width(static_cast<std::uint64_t>(numbering.end)),
                     groups(), scatter.sortRoom);
      ++instance<Statistics>().sorts;
    }
    backend::addGroups(groups(), scatter.values, numbering.targets, scatter.cellSize,
                       scatter.valueSize);
  }
};

AnyScatter::AnyScatter(Launch &launch, const BoxList &boxes, double allSlots,
                       std::initializer_list<Array *> targets, Overlapping overlapping,
                       int sliceAxis, int cellSize, int valueSize)
    : cellSize(cellSize), valueSize(valueSize), sliceAxis(sliceAxis),
      outer(sliceAxis == noSlices ? Axis() : boxes[0].axes[sliceAxis]) {
  auto &attempt = instance<Attempt>();
  const int number = ++attempt.scatters;
  for (Array *array : targets) {
    arrays[arrayCount++] = array;
    static_cast<Operand *>(array)->scatter = overlapping == MayOverlap ? number : 0;
  }
  const auto iterations = static_cast<double>(std::max<std::int64_t>(outer.count, 1));
  const double ofIteration = std::max(allSlots, 0.0) / iterations;
  launch.require(ofIteration <= 0x1p30 && allSlots < 0x1p53, unmet::size);
  launch.require(settings.offload != Offload::Auto ||
                     allSlots <= slotsOfLargeSlice + (mostSlotsOfOperation * attempt.operations),
                 reason::slowerOnDevice);
  slice = std::max<std::int64_t>(outer.count, 1);
  if (!attempt.isAlive() || ofIteration == 0 || boxes[0].cells() == 0)
    return;
  history = &instance<Histories>()[{attempt.site, number}];
  history->pause -= history->pause > 0 ? 1 : 0;
  each = static_cast<std::int64_t>(ofIteration);

  const double ofThread = allSlots / static_cast<double>(boxes[0].cells());
  // Its own arrays may not be on the device before its first launch.
  const bool isFirst = history->slice == 0;
  const double resident = bytesOfArrays();
  const double allowance = std::max(shareOfArrays * resident, smallTotal - resident);
  const double spare =
      isFirst ? 0 : allowance - (history->isRestless ? 0 : allSlots * sizeof(unsigned));
  const double usual = std::clamp(std::floor(spare / bytesOfSlot / slotsOfSlice) * slotsOfSlice,
                                  slotsOfSlice, slotsOfLargeSlice);
  const double wanted =
      settings.eager ? allSlots / 3
                     : std::min(std::clamp(ofThread * threadsOfSlice, usual, mostSlotsOfSlice),
                                static_cast<double>(settings.memoryLimit) / 8 / bytesOfSlot);
  const double slices = std::min(std::ceil(allSlots / std::max(wanted, 1.0)), iterations);
  slice = static_cast<std::int64_t>(std::ceil(iterations / slices));
  const std::int64_t most = slice * each;
  launch.require(most <= INT32_MAX / 2, unmet::size);
  if (!attempt.isAlive())
    return;
  if (std::exchange(history->slots, allSlots) != allSlots && !history->plans.empty())
    history->outdate();
  if (std::exchange(history->slice, slice) != slice) {
    history->dropPlans();
    history->plans.clear();
  }
  // A slice of long threads is past the allowance in any case, and its plans may take as much
  // again.
  const double bytes = static_cast<double>(most) * bytesOfSlot;
  const double room = bytes <= allowance ? allowance - bytes : bytes;
  history->room = static_cast<std::size_t>(isFirst ? std::min(room, firstRoom) : room);
  values = attempt.allocate(most, valueSize);
  groups = attempt.allocate((3 * most) + 1, sizeof(unsigned));
  sortRoom = attempt.allocate(1, backend::roomForGrouping(static_cast<int>(most)));
  keys = reinterpret_cast<unsigned *>(sortRoom);
}

void AnyScatter::check(Launch &launch) const {
  if (!instance<Attempt>().isAlive())
    return;
  launch.require(ScatterPasses::Numbering(*this).end <= UINT32_MAX, unmet::size);
  const auto footprintOf = [](const Array *array) -> const Footprint & {
    return static_cast<const Operand *>(array)->placed().footprint;
  };
  // A cell must have one place on the device.
  for (const Array *one : std::span(arrays, arrayCount))
    for (const Array *other : std::span(arrays, arrayCount))
      if (static_cast<const Operand *>(one)->scatter != 0 && mirrorOf(one) != mirrorOf(other))
        launch.require(!footprintOf(one).written.overlaps(footprintOf(other).all), reason::overlap);
}

Address AnyScatter::originOf(const Array &array) const {
  const Mirror *mirror = instance<Attempt>().isAlive() ? mirrorOf(&array) : nullptr;
  if (mirror == nullptr)
    return 0;
  const Address firstKey = ScatterPasses::Numbering(*this).find(*mirror).value_or(0);
  return reinterpret_cast<Address>(mirror->cells.get()) - (firstKey * cellSize);
}

void recordAndAdd(BoxList &boxes, std::initializer_list<AnyScatter *> all, KernelStart start) {
  ScatterPasses::recordAndAdd(boxes, all, start);
}

} // namespace looplift
