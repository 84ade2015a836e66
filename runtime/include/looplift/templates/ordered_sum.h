// Floating-point sums with the bits of the source's order, as launch code uses them.
//
//   OrderedSum<float, double> sum(launch, SumShape(n), before);            // before bind()
//   storeAndAdd(launch, boxes, {&sum}, [&] { launch.run(kernel, ..., sum); });
//   after = sum.fetch();
//
// The kernel stores each term at its rank in the source's order: `sum.put(i, x[i] * 0.5)`. A second
// kernel describes each tile of the terms as a Run (device/runs.h), and a third applies the runs in
// turn. sum_tiles.h and sum_segments.h are for kernels that spare most of those stores.
#ifndef LOOPLIFT_ORDERED_SUM_H
#define LOOPLIFT_ORDERED_SUM_H

#include "looplift/device/terms.h"
#include "looplift/launch/launch.h"
#include "looplift/templates/boxes.h"

namespace looplift {

enum Filling : std::uint8_t { Full, WithGaps };

struct SumShape {
  /// `ranks` is a `double` so that it cannot overflow. With gaps, a kernel may put no term at some.
  explicit SumShape(double ranks, Filling filling = Full) : ranks(ranks), filling(filling) {}

  /// Each iteration along this axis has an equal stretch of the ranks, and the kernel can be run on
  /// a slab of them at a time, if there is no room for all.
  SumShape inSlabs(const BoxList &boxes, int axis) {
    slabAxis = axis;
    iterations = boxes[0].axes[axis].count;
    return *this;
  }

  /// For a kernel with other results, which are those of its whole box.
  SumShape whole() {
    iterations = 1;
    return *this;
  }

  double ranks;
  Filling filling;
  /// For a kernel with a SumTile, its leaf; with a SegmentTile, its segments.
  int leaf = 0;
  std::int64_t segments = 0;
  int slabAxis = 0;
  std::int64_t iterations = 1;
};

/// Where a sum stood along its terms, the last times that it ran.
class SumHistory;

/// The part of OrderedSum that does not depend on its types.
class LOOPLIFT_LOCAL AnyOrderedSum {
public:
  AnyOrderedSum(const AnyOrderedSum &) = delete;
  AnyOrderedSum &operator=(const AnyOrderedSum &) = delete;

  /// Before the terms are added: where the site's later kernels will find the total.
  Address keep() {
    isKept = true;
    return memory.total;
  }
  /// After bind(): whether there is room for all its terms at once, as a SumTile and a SegmentTile
  /// need. There is, unless its shape has slabs.
  bool takeRoom();

protected:
  AnyOrderedSum(Launch &launch, sums::Kind kind, const SumShape &shape, double start,
                Fetching fetching);
  ~AnyOrderedSum() = default;
  double await();

  sums::Memory memory{};
  sums::Zones zones;
  std::int64_t firstRank = 0;

private:
  friend class SumPasses;

  [[nodiscard]] std::int64_t tilesFor(std::int64_t count) const;
  bool allocate(bool isEssential);

  sums::Kind kind;
  SumShape shape;
  SumHistory *history = nullptr;
  /// The ranks of an iteration, and the iterations that there is room for.
  std::int64_t each = 0;
  std::int64_t slab;
  /// In host memory. Given a history, the sum before each tile follows it.
  sums::Outcome *outcome = nullptr;
  int tileLength = 0;
  bool hasTakenRoom = false;
  bool isKept = false;
  bool isGuessed = false;
};

template <class Sum, class Term = Sum> class OrderedSum : public AnyOrderedSum {
public:
  OrderedSum(Launch &launch, const SumShape &shape, Sum start, Fetching fetching = Fetched)
      : AnyOrderedSum(launch, sums::kindOf<Sum, Term>, shape, start, fetching) {}

  operator Terms<Sum, Term>() const { return {memory, firstRank}; }
  operator SegmentTerms<Sum, Term>() const {
    return {static_cast<Term *>(memory.terms), memory.count, zones};
  }
  /// Waits for the total.
  Sum fetch() { return static_cast<Sum>(await()); }
};

/// Those of one kernel.
class OrderedSums {
public:
  OrderedSums(std::initializer_list<AnyOrderedSum *> all) : OrderedSums(all.begin(), all.size()) {}
  OrderedSums(AnyOrderedSum *const *first, std::size_t count) : first(first), count(count) {}

  [[nodiscard]] AnyOrderedSum *const *begin() const { return first; }
  [[nodiscard]] AnyOrderedSum *const *end() const { return first + count; }

private:
  AnyOrderedSum *const *first;
  std::size_t count;
};

/// Refers to a function that starts that kernel.
class KernelStart {
public:
  template <class Function>
  KernelStart(const Function &function)
      : function(&function),
        call([](const void *any) { (*static_cast<const Function *>(any))(); }) {}

  void operator()() const { call(function); }

private:
  const void *function;
  void (*call)(const void *);
};

/// For a kernel that takes Terms, and runs over the current batch of `boxes`, which has one box.
LOOPLIFT_LOCAL void storeAndAdd(Launch &launch, BoxList &boxes, OrderedSums all, KernelStart start);
/// For one with a SumTile.
LOOPLIFT_LOCAL void describeAndAdd(Launch &launch, OrderedSums all, KernelStart start);
/// For one with a SegmentTile, which is started again after a wrong guess.
LOOPLIFT_LOCAL void guessAndAdd(Launch &launch, OrderedSums all, KernelStart start);

namespace detail {

template <class Other> inline constexpr unsigned termBytes = 0;
template <class Sum, class Term>
inline constexpr unsigned termBytes<OrderedSum<Sum, Term>> = sizeof(Term);

/// Runs a launch of one box on these tiles if they suit it, and else as a kernel that stores its
/// terms. The three kernels take the same arguments, among which are the sums.
template <class BoxesOfOne, class Tiles, class Tiled, class Narrow, class Wide, class... Arguments>
void runSums(Launch &launch, BoxesOfOne &boxes, const Tiles &tiles, bool suits,
             void (*add)(Launch &, OrderedSums, KernelStart), Tiled tiled, Narrow narrow, Wide wide,
             Arguments &...arguments) {
  AnyOrderedSum *all[sizeof...(Arguments)];
  std::size_t count = 0;
  const auto note = [&]([[maybe_unused]] auto &argument) {
    if constexpr (termBytes<std::remove_reference_t<decltype(argument)>> > 0) {
      all[count++] = &argument;
      suits = suits && argument.takeRoom();
    }
  };
  (note(arguments), ...);
  while (boxes.nextBatch())
    if (suits && boxes.narrow(launch))
      add(launch, {all, count}, [&] { launch.run(tiled, tiles.grid(), tiles, arguments...); });
    else
      storeAndAdd(launch, boxes, {all, count},
                  [&] { boxes.runBatch(launch, narrow, wide, arguments...); });
}

} // namespace detail

} // namespace looplift

#endif
