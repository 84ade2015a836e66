// Transposes arrays of structs, mends shells and builds dictionaries, on the emulator.
#include "backend/backend.h"
#include "backend/common.h"
#include "backend/emulator/observer.h"

#include <cstring>
#include <utility>
#include <vector>

namespace looplift::backend {
namespace {

using emulator::Observer;

void noteConsulted(const CellBlock &block) {
  const auto *first = reinterpret_cast<const char *>(block.first);
  for (std::int64_t plane = 0; plane < block.counts[2]; ++plane)
    for (std::int64_t row = 0; row < block.counts[1]; ++row)
      for (std::int64_t cell = 0; cell < block.counts[0]; ++cell)
        tell(&Observer::consulted,
             first + (plane * block.strides[2]) + (row * block.strides[1]) +
                 (cell * block.strides[0]),
             block.width);
}

} // namespace

void mendShell(const Shell &shell) {
  catchUp();
  for (std::int64_t word = 0; word < shell.words(); ++word)
    shell.mend(word);
  tell(&Observer::replaced, shell.source, shell.size);
  tell(&Observer::replaced, shell.target, shell.size);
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
  tell(&Observer::replaced, job.first, job.blocks * words * job.wordSize);
}

bool buildDictionary(const DictionaryJob &job) {
  catchUp();
  for (std::int64_t cell = 0; cell < job.index.cells(); ++cell)
    job.number(cell, [](unsigned long long &slot, unsigned long long hash) {
      return std::exchange(slot, slot != 0 ? slot : hash);
    });
  for (std::int64_t cell = 0; cell < job.index.cells(); ++cell)
    job.confirm(cell);
  for (const CellBlock &column : std::span(job.columns, job.columnCount))
    noteConsulted(column);
  return job.work->failed == 0;
}

} // namespace looplift::backend
