#include "backend/common.h"

#include "support/message.h"

#include <atomic>
#include <cstdint>
#include <cstring>
#include <utility>

namespace looplift::backend {
namespace {

void (*postponed)() = nullptr;
const char *latestSite = nullptr;
/// Other sites than the latest have launched since the device was last idle.
std::atomic<bool> severalSites = false;
std::atomic<bool> idle = true;
constinit thread_local double loading = 0;
long replayCount = 0;

std::uint64_t wordAt(const char *bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

} // namespace

void storeIfDifferent(char *host, const char *now, std::size_t size) {
  if (std::memcmp(host, now, size) != 0)
    std::memcpy(host, now, size);
}

void storeChanges(char *host, const char *now, const char *before, std::size_t size) {
  for (std::size_t byte = 0; byte < size; ++byte) {
    while (size - byte > 8 && wordAt(now + byte) == wordAt(before + byte))
      byte += 8;
    if (now[byte] != before[byte])
      host[byte] = now[byte];
  }
}

void postpone(void (*work)()) { postponed = work; }

void catchUp() {
  if (postponed != nullptr)
    std::exchange(postponed, nullptr)();
}

void noteLoading(double seconds) { loading += seconds; }

double secondsLoading() { return loading; }

void noteReplay() { ++replayCount; }

long replays() { return replayCount; }

void noteLaunching(const char *site) {
  constexpr auto relaxed = std::memory_order_relaxed;
  severalSites.store(!idle.load(relaxed) && (severalSites.load(relaxed) || site != latestSite),
                     relaxed);
  idle.store(false, relaxed);
  latestSite = site;
}

void noteIdle() { idle.store(true, std::memory_order_relaxed); }

void fault(const std::string &what) {
  if (latestSite == nullptr)
    die("the device failed: " + what);
  die(formatted("the device failed in the nest at %s%s: %s", latestSite,
                severalSites ? ", or in an earlier one (LOOPLIFT_PROFILE=1 tells which)" : "",
                what.c_str()));
}

} // namespace looplift::backend
