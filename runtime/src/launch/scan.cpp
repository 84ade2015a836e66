// Scans: looplift/templates/scan.h. They stand apart so that other programs link none.
#include "looplift/templates/scan.h"

#include "backend/scan.h"
#include "launch/attempt.h"
#include "support/entry.h"

namespace looplift {

Scan::Scan(Launch &launch, std::int64_t count) : count(count) {
  launch.require(count <= INT32_MAX / 2, unmet::size);
  if (auto &attempt = instance<Attempt>(); count > 0 && attempt.isAlive())
    room = attempt.allocate(1, backend::roomForScan(static_cast<int>(count)));
}

void Scan::run(Address values, const Joining &joining) const {
  if (count > 0 && instance<Attempt>().isAlive())
    backend::scan(reinterpret_cast<char *>(values), static_cast<int>(count), joining, room);
}

} // namespace looplift
