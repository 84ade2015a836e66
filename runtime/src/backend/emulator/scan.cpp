// Scans on the emulator, as plain loops.
#include "backend/scan.h"

#include "backend/common.h"

#include <numeric>

namespace looplift::backend {
namespace {

template <class Word> void scanWords(char *values, int count, const Joining &joining) {
  auto *words = reinterpret_cast<Word *>(values);
  std::exclusive_scan(words, words + count, words, static_cast<Word>(joining.identity),
                      Joiner<Word>{joining.join, joining.numbers});
}

} // namespace

std::size_t roomForScan(int /*count*/) { return 0; }

void scan(char *values, int count, const Joining &joining, char * /*room*/) {
  catchUp();
  if (joining.size == sizeof(std::uint32_t))
    scanWords<std::uint32_t>(values, count, joining);
  else
    scanWords<std::uint64_t>(values, count, joining);
}

void takeStep(const ClassSums &sums, ClassSums::Step step) {
  catchUp();
  for (int slot = 0; slot < sums.groups.slots; ++slot)
    sums.take(step, slot);
}

} // namespace looplift::backend
