// Decides when a dictionary is built, and knows when it no longer holds.
#include "looplift/templates/dictionary.h"

#include "launch/operand.h"
#include "launch/shapes.h"

namespace looplift {

struct DictionaryState {
  /// What a column was made from.
  struct Source {
    std::uint64_t version;
    CellBlock cells;

    bool operator==(const Source &) const = default;
  };

  std::vector<Source> sources;
  Volume box{};
  /// Launches for which the sources have stood still, and how many it takes.
  std::int64_t still = 0;
  std::int64_t patience = 4;
  DeviceBlock memory;
};

namespace {

/// Fewer bytes than this take no time to read.
constexpr std::int64_t fewestBytes = std::int64_t{1} << 20;
constexpr std::int64_t indexAlignment = 32;

DictionaryState::Source sourceOf(const DictionaryColumn &column) {
  return {static_cast<const Operand &>(column.array).placed().mirror->version, column.cells};
}

/// True in the one launch in which the dictionary is to be built.
bool isDue(DictionaryState &state, const Volume &box,
           std::initializer_list<DictionaryColumn> columns, bool eager) {
  if (std::ranges::equal(box.first, state.box.first) &&
      std::ranges::equal(state.sources, columns, {}, {}, sourceOf))
    return ++state.still == (eager ? 1 : state.patience);
  state.patience *= state.still >= state.patience ? 2 : 1;
  state.still = 0;
  state.memory.reset();
  state.box = box;
  state.sources.clear();
  std::ranges::transform(columns, std::back_inserter(state.sources), sourceOf);
  return false;
}

} // namespace

bool DictionaryMemory::prepare(const Launch &launch, const TiledBox &box,
                               std::initializer_list<DictionaryColumn> columns, int rowBytes) {
  if (box.cells() == 0 || (!launch.eager() && box.cells() * rowBytes < fewestBytes))
    return false;
  if (state == nullptr)
    state = &instance<std::deque<DictionaryState>>().emplace_back();
  const Volume &cells = box.volume;
  if (!isDue(*state, cells, columns, launch.eager()))
    return state->memory != nullptr;

  const std::int64_t skipped = cells.first[0] & (indexAlignment - 1);
  const std::int64_t pitch = roundedUp(skipped + cells.count(0), indexAlignment) * indexAlignment;
  const std::int64_t plane = pitch * cells.count(1);
  const std::int64_t rows = std::int64_t{dictionaryRows} * rowBytes;
  const std::int64_t indexStart = rows + sizeof(backend::DictionaryWork);
  const std::int64_t size = indexStart + (plane * cells.count(2));
  state->memory = size <= INT32_MAX ? instance<Heap>().allocate(size) : nullptr;
  if (!state->memory)
    return false;
  begin = state->memory.get();
  end = begin + size;
  strideY = static_cast<int>(pitch);
  strideZ = static_cast<int>(plane);
  origin = static_cast<int>(indexStart + skipped - cells.first[0] - (cells.first[1] * pitch) -
                            (cells.first[2] * plane));

  backend::DictionaryJob job{};
  for (const DictionaryColumn &column : columns)
    job.columns[job.columnCount++] = column.cells;
  job.index = {reinterpret_cast<Address>(begin + indexStart + skipped), 1, {}, {1, pitch, plane}};
  std::ranges::copy(job.columns[0].counts, job.index.counts);
  job.rows = begin;
  job.rowBytes = rowBytes;
  job.work = reinterpret_cast<backend::DictionaryWork *>(begin + rows);
  backend::zero(begin, size);
  if (!backend::buildDictionary(job))
    state->memory.reset();
  instance<Statistics>().dictionaries += state->memory != nullptr ? 1 : 0;
  return state->memory != nullptr;
}

} // namespace looplift
