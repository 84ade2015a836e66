#include "memory/watches.h"

#include "memory/coherence.h"

namespace looplift {

std::shared_ptr<const Watch> Watches::add(const ByteSet &bytes) {
  if (bytes.empty())
    return nullptr;
  if (watches.size() >= pruneAt) {
    std::erase_if(watches, [](const auto &watch) { return watch.expired(); });
    pruneAt = 64 + 2 * watches.size();
  }
  auto watch = std::make_shared<Watch>(Watch{bytes});
  watches.push_back(watch);
  watched.add(bytes);
  Coherence::noteGrowth();
  return watch;
}

void Watches::outdate(const ByteSet &changed) {
  if (!watched.overlaps(changed))
    return;
  std::erase_if(watches, [&](const auto &weak) {
    const auto watch = weak.lock();
    return !watch || (watch->outdated = watch->bytes.overlaps(changed));
  });
  watched.remove(changed);
}

void Watches::outdateAll() {
  outdate(allMemory);
  *this = {};
}

} // namespace looplift
