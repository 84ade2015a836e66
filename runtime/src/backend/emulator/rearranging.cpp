// Transposes records, mends shells and builds palettes, on the emulator.
#include "backend/backend.h"
#include "backend/common.h"

#include <cstring>
#include <utility>
#include <vector>

namespace looplift::backend {

void mendShell(const Shell &shell) {
  catchUp();
  for (std::int64_t word = 0; word < shell.words(); ++word)
    shell.mend(word);
}

void transpose(const Transposition &job) {
  catchUp();
  const int words = job.rows * job.columns;
  for (std::int64_t block = 0; block < job.blocks; ++block) {
    char *first = job.first + (block * words * job.wordSize);
    const std::vector<char> before(first, first + (words * job.wordSize));
    for (int at = 0; at < words; ++at)
      std::memcpy(first + (at * job.wordSize), &before[job.sourceOf(at) * job.wordSize],
                  job.wordSize);
  }
}

bool buildPalette(const PaletteJob &job) {
  catchUp();
  for (std::int64_t cell = 0; cell < job.index.cells(); ++cell)
    job.number(cell, [](unsigned long long &slot, unsigned long long hash) {
      return std::exchange(slot, slot != 0 ? slot : hash);
    });
  for (std::int64_t cell = 0; cell < job.index.cells(); ++cell)
    job.confirm(cell);
  return job.work->failed == 0;
}

} // namespace looplift::backend
