// Turns of looplift/templates/owners.h. They stand apart so that other programs link no sort.
#include "backend/scatter.h"
#include "launch/attempt.h"
#include "looplift/templates/owners.h"

#include <bit>

namespace looplift {

Turns::Turns(Launch &launch, const Array &array, int cellBytes, std::int64_t iterations)
    : keyBits(std::min<int>(
          std::bit_width(static_cast<std::uint64_t>(array.room().size() / cellBytes)) + 1, 32)) {
  launch.require(iterations <= mostOwners, unmet::size);
  if (iterations <= 0 || !instance<Attempt>().isAlive())
    return;
  count = static_cast<int>(iterations);
  words = detail::deviceAddress(launch.scratch<unsigned>((4 * iterations) + 1));
  room = detail::deviceAddress(
      launch.scratch<char>(static_cast<std::int64_t>(backend::roomForGrouping(count))));
  if (words != 0)
    backend::zero(reinterpret_cast<char *>(words), count * sizeof(unsigned));
}

void Turns::sort() const {
  if (count == 0 || !instance<Attempt>().isAlive())
    return;
  auto *const keys = reinterpret_cast<unsigned *>(words);
  const auto part = [&](std::int64_t number) { return keys + (number * count); };
  backend::group(
      keys, keyBits,
      {.slots = count, .order = part(1), .count = part(4), .keys = part(2), .starts = part(3)},
      reinterpret_cast<char *>(room));
  ++instance<Statistics>().sorts;
}

} // namespace looplift
