// Sums within classes: looplift/templates/scan.h. A stable sort puts the values of each class side
// by side. They stand apart so that other scans link no sort.
#include "backend/scan.h"
#include "launch/attempt.h"
#include "looplift/templates/scan.h"
#include "support/entry.h"

#include <bit>

namespace looplift {

ClassScan::ClassScan(Launch &launch, std::int64_t count, const Array &counters, int counterSize)
    : scan(launch, count), count(count), counters(counters), counterSize(counterSize) {
  auto &attempt = instance<Attempt>();
  if (count <= 0 || !attempt.isAlive())
    return;
  words = reinterpret_cast<unsigned *>(attempt.allocate((4 * count) + 1, sizeof(unsigned)));
  sums = attempt.allocate(count, sizeof(std::uint64_t));
  sortRoom = attempt.allocate(1, backend::roomForGrouping(static_cast<int>(count)));
}

std::int64_t ClassScan::classes() const { return counters.room().size() / counterSize; }

void ClassScan::check(Launch &launch) const { launch.require(classes() < UINT32_MAX, unmet::size); }

void ClassScan::run(Address values, int size, Address keys) const {
  if (count <= 0 || !instance<Attempt>().isAlive())
    return;
  const backend::ClassSums job{.keys = reinterpret_cast<std::int64_t *>(keys),
                               .firstByte = counters.room().first,
                               .classes = classes(),
                               .counterSize = counterSize,
                               .numbers = words,
                               .groups = {.slots = static_cast<int>(count),
                                          .order = words + count,
                                          .count = words + (4 * count),
                                          .keys = words + (2 * count),
                                          .starts = words + (3 * count)},
                               .values = reinterpret_cast<char *>(values),
                               .sums = sums,
                               .size = size};
  using Step = backend::ClassSums::Step;
  backend::takeStep(job, Step::Number);
  backend::group(job.numbers, std::bit_width(static_cast<std::uint64_t>(job.classes) | 1U),
                 job.groups, sortRoom);
  backend::takeStep(job, Step::Gather);
  scan.run(reinterpret_cast<Address>(sums), {Join::Add, Numbers::Unsigned, size, 0});
  backend::takeStep(job, Step::Scatter);
}

} // namespace looplift
