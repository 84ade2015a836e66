// The tables by which threads settle who has a cell that data choose: looplift/device/owners.h.
//
//   const Owners head_owners(launch, head, 4, count);            // after bind()
//   const Turns head_turns(launch, head, 4, count);
//   launch.run(note, ..., head_turns.address());
//   head_turns.sort();
//   launch.run(kernel, ..., head_turns.address(), head_owners.address());
#ifndef LOOPLIFT_OWNERS_H
#define LOOPLIFT_OWNERS_H

#include "looplift/device/owners.h"
#include "looplift/launch/launch.h"

namespace looplift {

/// A word for each cell of the array's mirror.
class LOOPLIFT_LOCAL Owners {
public:
  Owners(Launch &launch, const Array &array, int cellBytes, std::int64_t threads);
  [[nodiscard]] Address address() const;

private:
  const Array *array;
  int cellBytes;
  Address words = 0;
};

/// The iterations of a loop, in the order of their cells.
class LOOPLIFT_LOCAL Turns {
public:
  Turns(Launch &launch, const Array &array, int cellBytes, std::int64_t iterations);
  /// After the kernel that notes the cells.
  void sort() const;
  [[nodiscard]] Address address() const { return words; }

private:
  int count = 0;
  int keyBits;
  Address words = 0;
  Address room = 0;
};

} // namespace looplift

#endif
