#include "looplift/templates/owners.h"

#include "launch/attempt.h"

namespace looplift {

Owners::Owners(Launch &launch, const Array &array, int cellBytes, std::int64_t threads)
    : array(&array), cellBytes(cellBytes) {
  launch.require(threads <= mostOwners, unmet::size);
  const std::int64_t count = (array.room().size() / cellBytes) + 1;
  words = detail::deviceAddress(launch.scratch<unsigned>(count));
  if (words != 0)
    backend::zero(reinterpret_cast<char *>(words), count * sizeof(unsigned));
}

// Two mirrors may exchange their memory between the kernels.
Address Owners::address() const {
  const Mirror *mirror = static_cast<const Operand *>(array)->placed().mirror.get();
  const auto begin = reinterpret_cast<Address>(mirror != nullptr ? mirror->cells.get() : nullptr);
  return words - (begin / cellBytes * sizeof(unsigned));
}

// 8, 16, 32, 48, 64, 96...
std::int64_t Launch::capacity(int mark) {
  const int growths = open().site->growths.at(mark);
  return growths < 2 ? 8 << growths : std::int64_t{growths % 2 == 0 ? 16 : 24} << (growths / 2);
}

} // namespace looplift
