// Guards the buffer of a call that MPI makes on the host's memory, by the bytes that it names.
//   MPI_Gatherv(..., u, counts, places, column, ...);       // those columns, and not the rest of u
#include "host/guards.h"
#include "host/mpi/message.h"
#include "host/shapes.h"
#include "memory/coherence.h"
#include "support/entry.h"

#include <utility>

using namespace looplift;

namespace {

/// As looplift_mode.
enum class BufferUse : std::uint8_t { Read, Write, Overwrite, KeepReading, KeepWriting, Share };

struct BufferBlock {
  Address address;
  long count;
  Handle type;
  Measures measures;
};

template <class Number> const Number *current(const Number *numbers, std::size_t count) {
  if (numbers != nullptr)
    looplift_read_for(nullptr, numbers, count * sizeof(Number));
  return numbers;
}

std::vector<BufferBlock> blocksOf(const looplift_buffer &buffer) {
  const int *const counts = current(buffer.counts, buffer.blocks);
  const int *const places = current(buffer.places, buffer.blocks);
  const long *const offsets = current(buffer.offsets, buffer.blocks);
  const Measures common = Measures::of(buffer.type);
  std::vector<BufferBlock> blocks;
  long elements = 0;
  for (int index = 0; index < static_cast<int>(buffer.blocks); ++index) {
    const long count = counts != nullptr ? counts[index] : static_cast<long>(buffer.count);
    const long place =
        places != nullptr ? places[index] : std::exchange(elements, elements + count);
    if (count <= 0 ||
        (buffer.topology != nullptr && looplift_mpi_has_neighbour(*buffer.topology, index) == 0))
      continue;
    const bool hasOwnType = buffer.types != 0;
    const Handle type = hasOwnType ? looplift_mpi_type_at(buffer.types, index) : buffer.type;
    const long offset =
        offsets != nullptr ? offsets[index] : place * (hasOwnType ? 1 : common.extent);
    blocks.push_back(
        {buffer.address + offset, count, type, hasOwnType ? Measures::of(type) : common});
  }
  return blocks;
}

/// Where no mirror holds any of the hull, that serves as well, unless a launch may come meanwhile.
ByteSet coverOf(const BufferBlock &block, bool isKept) {
  const Span hull = block.measures.hull(block.address, block.count);
  if (!block.measures.isScattered(block.count))
    return hull;
  Datatype type = Datatype::of(block.type);
  const Entry entry;
  if (!isKept && !instance<Coherence>().anyValid(hull))
    return hull;
  return Message::find(block.address, block.count, std::move(type))->cover();
}

/// Scattered blocks may fill each other's gaps, as those of a transposition do.
ByteSet coverOf(const std::vector<BufferBlock> &blocks, bool isKept) {
  Span hull;
  double size = 0;
  for (const BufferBlock &block : blocks) {
    hull = hullOf(hull, block.measures.hull(block.address, block.count));
    size += static_cast<double>(block.count) * block.measures.size;
  }
  if (size >= Measures::leastDensity * hull.size())
    return hull;
  ByteSet bytes;
  for (const BufferBlock &block : blocks)
    bytes |= coverOf(block, isKept);
  return bytes;
}

} // namespace

void looplift_guard_buffer(const char *cause, int mode, const looplift_buffer *buffer) {
  if (buffer->blocks == 0 || looplift_mpi_is_in_place(buffer->address) != 0 || Entry::isInside())
    return;
  const auto use = static_cast<BufferUse>(mode);
  const bool isKept = use >= BufferUse::KeepReading;
  const bool writes = use != BufferUse::Read && use != BufferUse::KeepReading;
  const ByteSet bytes = coverOf(blocksOf(*buffer), isKept);
  if (use == BufferUse::Share) {
    looplift_share(reinterpret_cast<const void *>(bytes.hull().begin), bytes.hull().size());
    return;
  }
  guardSet(cause, writes, bytes);
  if (isKept)
    keepBytes(bytes, writes);
}
