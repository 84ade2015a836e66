// The emulated device's memory: host allocations of its own, poisoned when they are fresh.
#include "backend/backend.h"
#include "backend/common.h"
#include "backend/emulator/emulator.h"
#include "backend/emulator/observer.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <malloc.h>

void looplift::emulator::poison(char *memory, std::size_t size) {
  constexpr std::uint32_t word = 0xFFF7DEAD;
  for (std::size_t byte = 0; byte + sizeof word <= size; byte += sizeof word)
    std::memcpy(memory + byte, &word, sizeof word);
}

namespace looplift::backend {
namespace {

using emulator::controls;
using emulator::Observer;

char *allocateAligned(std::size_t size) {
  const std::int64_t left = controls.allocationsBeforeFailure;
  controls.allocationsBeforeFailure = std::max<std::int64_t>(left - 1, -1);
  if (left == 0)
    return nullptr;
  void *memory = nullptr;
  return posix_memalign(&memory, 256, size) == 0 ? static_cast<char *>(memory) : nullptr;
}

} // namespace

const bool isEmulator = true;

Started start(std::int64_t device, std::int64_t /*localRank*/, Hurry /*hurry*/) {
  if (device > 0)
    return {false,
            "LOOPLIFT_DEVICE is " + std::to_string(device) + ", but the emulator is device 0"};
  return {true, "emulator", 0, emulator::shape};
}

char *allocate(std::size_t size) {
  char *memory = allocateAligned(size);
  controls.allocations += memory != nullptr ? 1 : 0;
  controls.bytesHeld += malloc_usable_size(memory);
  return memory;
}

void release(char *memory) {
  catchUp();
  controls.bytesHeld -= malloc_usable_size(memory);
  std::free(memory);
}

void markUninitialised(char *memory, std::size_t size) {
  emulator::poison(memory, size);
  tell(&Observer::replaced, memory, size);
}

char *allocateShared(std::size_t size) { return allocateAligned(size); }

void upload(std::span<const Piece> pieces) {
  catchUp();
  for (const Piece &piece : pieces) {
    std::memcpy(piece.device, piece.host, piece.size);
    if (piece.snapshot != nullptr)
      std::memcpy(piece.snapshot, piece.device, piece.size);
    tell(&Observer::replaced, piece.device, piece.size);
  }
}

void download(std::span<const Piece> pieces) {
  catchUp();
  for (const Piece &piece : pieces) {
    if (piece.snapshot != nullptr) {
      storeChanges(piece.host, piece.device, piece.snapshot, piece.size);
      continue;
    }
    storeIfDifferent(piece.host, piece.device, piece.size);
    tell(&Observer::fetched, piece.device, piece.size);
  }
}

void takeSnapshots(std::span<const Piece> pieces) {
  catchUp();
  for (const Piece &piece : pieces)
    std::memcpy(piece.snapshot, piece.device, piece.size);
}

void copyStrips(std::span<const Strip> strips, char *buffer, Direction direction) {
  catchUp();
  for (const Strip &strip : strips) {
    copyStrip(strip, buffer, direction);
    for (std::ptrdiff_t index = 0; index < strip.cells; ++index)
      tell(direction == Direction::Gather ? &Observer::consulted : &Observer::replaced,
           strip.cell(index), strip.width);
  }
}

void readThrough(const char *memory, std::size_t size,
                 const std::function<void(std::span<const char>)> &visit) {
  catchUp();
  constexpr std::size_t stretch = std::size_t{1} << 20;
  for (std::size_t done = 0; done < size; done += stretch)
    visit({memory + done, std::min(stretch, size - done)});
}

void markStale(std::span<const Piece> pieces, std::size_t unit) {
  catchUp();
  // A wide cell may be a pair of members, and the host may read the one that no kernel writes.
  const std::size_t width = unit >= sizeof(Pair8) ? unit / 2 : unit;
  for (const Piece &piece : pieces)
    for (std::size_t at = 0; at + width <= piece.size; at += width)
      if (std::memcmp(piece.host + at, piece.device + at, width) != 0)
        std::memset(piece.host + at, 0xFF, width);
}

void copy(std::span<const Move> moves) {
  catchUp();
  for (const Move &move : moves) {
    std::memcpy(move.to, move.from, move.size);
    tell(&Observer::replaced, move.to, move.size);
  }
}

void zero(char *memory, std::size_t size) {
  catchUp();
  std::memset(memory, 0, size);
  tell(&Observer::replaced, memory, size);
}

} // namespace looplift::backend
