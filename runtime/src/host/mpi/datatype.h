// An MPI datatype, as MPI tells how it was made. A freed handle may come back for another type, so
// types are compared by this, and never by their handles.
// What asks MPI must not hold the runtime's lock: a thread inside MPI may be waiting for that.
#ifndef LOOPLIFT_HOST_MPI_DATATYPE_H
#define LOOPLIFT_HOST_MPI_DATATYPE_H

#include "looplift/host/messages.h"
#include "support/byte_set.h"

#include <optional>

namespace looplift {

using Handle = std::size_t;

struct Measures {
  /// Bytes that fill so much of their hull move with it.
  static constexpr double leastDensity = 0.875;

  /// Asks MPI.
  static Measures of(Handle type);

  /// Of `count` elements at that address.
  [[nodiscard]] Span hull(Address address, long count) const;
  /// Whether they leave so much of their hull out that it pays to list their bytes.
  [[nodiscard]] bool isScattered(long count) const;
  bool operator==(const Measures &) const = default;

  /// From one element to the next.
  long extent = 0;
  /// From an element's address to its first byte, and from there to its end.
  long first = 0;
  long span = 0;
  long size = 0;
};

struct Datatype {
  /// Asks MPI.
  static Datatype of(Handle type);

  /// The bytes of `count` elements, in the order in which they travel. Nothing if they are not
  /// known, or lie in too many places.
  [[nodiscard]] std::optional<std::vector<Span>> runs(Address address, long count) const;
  /// Whether it holds only floating-point numbers of that size.
  [[nodiscard]] bool isMadeOf(int wanted) const;
  bool operator==(const Datatype &) const = default;

  Measures measures;
  looplift_combiner combiner = looplift_combiner_basic;
  /// As looplift_mpi_real().
  int real = 0;
  std::vector<int> integers;
  /// Where a combiner has them, they take the place of its strides or displacements in elements.
  std::vector<long> addresses;
  std::vector<Datatype> parts;
};

} // namespace looplift

#endif
