// Some elements of a datatype at an address. A time loop sends the same ones in each step, so what
// is worked out for them is kept. Needs the runtime's lock.
#ifndef LOOPLIFT_HOST_MPI_MESSAGE_H
#define LOOPLIFT_HOST_MPI_MESSAGE_H

#include "host/mpi/datatype.h"
#include "memory/route.h"

namespace looplift {

class Message {
public:
  static std::shared_ptr<Message> find(Address address, long count, Datatype type);

  Message(Address address, long count, Datatype type)
      : address(address), count(count), type(std::move(type)) {}
  Message(const Message &) = delete;
  Message &operator=(const Message &) = delete;
  ~Message() { allWeight -= weight; }

  [[nodiscard]] std::size_t size() const { return count * type.measures.size; }
  [[nodiscard]] Span hull() const { return type.measures.hull(address, count); }
  [[nodiscard]] bool isScattered() const { return type.measures.isScattered(count); }
  /// Its bytes, or its hull if that is little more or they cannot be listed.
  ByteSet cover();
  /// Null if it cannot be packed.
  Route *route() { return size() <= Route::maxSize ? anyRoute() : nullptr; }

  const Address address;
  const long count;
  const Datatype type;
  /// A packed buffer that no call is using.
  std::unique_ptr<char[]> spare;
  /// Of the non-blocking receives into it: whether the program has waited for one, how many it has
  /// yet to wait for, and how many of those are not packed.
  bool wasAwaited = false;
  int unfinished = 0;
  int inPlace = 0;

private:
  Route *anyRoute();

  std::optional<Route> found;
  bool isFlattened = false;
  /// About the host memory that it takes.
  std::size_t weight = 0;
  static inline constinit std::size_t allWeight = 0;
};

} // namespace looplift

#endif
