// Floating-point additions to cells that data choose, with the bits of the source's order.
//
//   OrderedScatter<double> additions(launch, boxes, slots, {&rho}, Apart, 0);    // before bind()
//   additions.check(launch);                                                     // after it
//   recordAndAdd(boxes, {&additions}, [&] { launch.run(kernel, ..., additions.into(rho)); });
//
// The kernel records each addition in a slot of its own, and the slots are in the source's order:
// `rho_additions.add(slot, rho[cell], weight)`. A stable sort groups them by cell, and then each
// cell's are added up in turn. The groups are kept for as long as the slots name the same cells.
#ifndef LOOPLIFT_SCATTER_H
#define LOOPLIFT_SCATTER_H

#include "looplift/templates/ordered_sum.h"

namespace looplift {

/// The most arrays that one scatter adds to.
constexpr int mostScatteredArrays = 16;

/// A kernel's records of its additions to one array.
template <class Cell, class Value> struct Additions {
  /// A number for the cell. Zero in a slot that adds nothing.
  unsigned *keys;
  Value *values;
  std::int64_t firstSlot;
  std::int64_t slots;
  /// Where the cell with the key zero would be.
  Address origin;

  __device__ void add(std::int64_t slot, Cell &cell, Value value) const {
    slot -= firstSlot;
    detail::checkSlot(slot, slots);
    keys[slot] = static_cast<unsigned>((reinterpret_cast<Address>(&cell) - origin) / sizeof(Cell));
    values[slot] = value;
  }
};

/// Arrays that a site has no other use for may overlap each other.
enum Overlapping : std::uint8_t { Apart, MayOverlap };

/// For a kernel that must run over its whole box at once.
constexpr int noSlices = -1;

/// The groups of a scatter's last launches.
struct ScatterHistory;

/// The part of OrderedScatter that does not depend on its types.
class LOOPLIFT_LOCAL AnyScatter {
public:
  AnyScatter(const AnyScatter &) = delete;
  AnyScatter &operator=(const AnyScatter &) = delete;

  /// After bind(), and before the site's first kernel.
  void check(Launch &launch) const;

protected:
  AnyScatter(Launch &launch, const BoxList &boxes, double allSlots,
             std::initializer_list<Array *> targets, Overlapping overlapping, int sliceAxis,
             int cellSize, int valueSize);
  ~AnyScatter() = default;
  [[nodiscard]] Address originOf(const Array &array) const;

  unsigned *keys = nullptr;
  char *values = nullptr;
  std::int64_t firstSlot = 0;
  std::int64_t slots = 0;

private:
  friend class ScatterPasses;

  Array *arrays[mostScatteredArrays] = {};
  int arrayCount = 0;
  int cellSize;
  int valueSize;
  int sliceAxis;
  /// That axis of the whole box, the slots of each of its iterations, and how many of those there
  /// is room for.
  Axis outer;
  std::int64_t each = 0;
  std::int64_t slice = 0;
  char *groups = nullptr;
  char *sortRoom = nullptr;
  ScatterHistory *history = nullptr;
};

template <class Cell, class Value = Cell> class OrderedScatter : public AnyScatter {
  static_assert(static_cast<Cell>(0.5) != 0 && sizeof(Cell) <= sizeof(Value),
                "a scatter adds float to float, or double to either");

public:
  /// `allSlots` is a `double` so that it cannot overflow. Each iteration along `sliceAxis` has an
  /// equal stretch of them, and the kernel is run on a slice of that axis at a time.
  OrderedScatter(Launch &launch, const BoxList &boxes, double allSlots,
                 std::initializer_list<Array *> targets, Overlapping overlapping, int sliceAxis)
      : AnyScatter(launch, boxes, allSlots, targets, overlapping, sliceAxis, sizeof(Cell),
                   sizeof(Value)) {}

  [[nodiscard]] Additions<Cell, Value> into(const Array &array) const {
    return {keys, reinterpret_cast<Value *>(values), firstSlot, slots, originOf(array)};
  }
};

/// For a kernel that takes Additions, and runs over the current batch of `boxes`, which has one
/// box.
LOOPLIFT_LOCAL void recordAndAdd(BoxList &boxes, std::initializer_list<AnyScatter *> all,
                                 KernelStart start);

} // namespace looplift

#endif
