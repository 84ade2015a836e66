// The kernels that gather and scatter rows and strips, between pinned buffers and mirrors or among
// mirrors.
#include "backend/cuda/stream.h"

namespace looplift::backend {
namespace {

constexpr unsigned warpsPerBlock = 8;

/// Both ends of the move have the same offset within a Word.
template <class Word> __device__ void moveBy(const Move &move, unsigned lane) {
  const auto size = static_cast<unsigned>(move.size);
  const auto address = static_cast<unsigned>(reinterpret_cast<std::size_t>(move.to));
  const unsigned head = min(size, -address % static_cast<unsigned>(sizeof(Word)));
  const unsigned words = (size - head) / sizeof(Word);
  const unsigned tail = head + words * sizeof(Word);
  const Word *__restrict__ from = reinterpret_cast<const Word *>(move.from + head);
  Word *__restrict__ to = reinterpret_cast<Word *>(move.to + head);
#pragma unroll 4
  for (unsigned word = lane; word < words; word += 32)
    to[word] = from[word];
  const unsigned edge = lane < head ? lane : tail + (lane - head);
  if (edge < size)
    move.to[edge] = move.from[edge];
}

__global__ void moveRows(const Move *moves, std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * warpsPerBlock + threadIdx.y;
  if (index >= count)
    return;
  const Move move = moves[index];
  const auto distance = move.to - move.from;
  if (distance % 16 == 0)
    moveBy<uint4>(move, threadIdx.x);
  else if (distance % 4 == 0)
    moveBy<unsigned>(move, threadIdx.x);
  else
    moveBy<char>(move, threadIdx.x);
}

/// A lane loads all its words before it stores any, so that it waits for memory only once.
template <class Word>
__device__ void moveBy(const Strip &strip, char *buffer, Direction direction) {
  constexpr unsigned together = Strip::maxSize / sizeof(std::uint64_t) / 32;
  const unsigned wordsOfCell = strip.width / sizeof(Word);
  const unsigned words = wordsOfCell * strip.cells;
  const auto placeOf = [&](unsigned word, bool isPacked) {
    if (isPacked)
      return reinterpret_cast<Word *>(buffer + strip.packed) + word;
    return reinterpret_cast<Word *>(strip.first + (word / wordsOfCell * strip.stride)) +
           (word % wordsOfCell);
  };
  for (unsigned first = threadIdx.x; first < words; first += 32 * together) {
    Word values[together];
#pragma unroll
    for (unsigned turn = 0; turn < together; ++turn)
      if (const unsigned word = first + (32 * turn); word < words)
        values[turn] = *placeOf(word, direction == Direction::Scatter);
#pragma unroll
    for (unsigned turn = 0; turn < together; ++turn)
      if (const unsigned word = first + (32 * turn); word < words)
        *placeOf(word, direction == Direction::Gather) = values[turn];
  }
}

__global__ void moveStrips(const Strip *strips, std::size_t count, char *buffer,
                           Direction direction) {
  const std::size_t index = std::size_t{blockIdx.x} * warpsPerBlock + threadIdx.y;
  if (index >= count)
    return;
  const Strip strip = strips[index];
  const std::size_t bits = strip.first | strip.stride | strip.width;
  if (bits % 8 == 0)
    moveBy<std::uint64_t>(strip, buffer, direction);
  else if (bits % 4 == 0)
    moveBy<unsigned>(strip, buffer, direction);
  else
    moveBy<char>(strip, buffer, direction);
}

} // namespace

cudaError_t queueStrips(const Strip *strips, std::size_t count, char *buffer, Direction direction,
                        cudaStream_t stream) {
  void *arguments[] = {&strips, &count, &buffer, &direction};
  return cudaLaunchKernel(moveStrips, dim3(count / warpsPerBlock + 1), dim3(32, warpsPerBlock),
                          arguments, 0, stream);
}

cudaError_t queueMoves(const Move *moves, std::size_t count, cudaStream_t stream) {
  void *arguments[] = {&moves, &count};
  return cudaLaunchKernel(moveRows, dim3(count / warpsPerBlock + 1), dim3(32, warpsPerBlock),
                          arguments, 0, stream);
}

} // namespace looplift::backend
