// Cells at equal distances, which travel side by side in a packed buffer. nvcc compiles it too.
//   u[1][0], u[2][0], ... u[256][0]       one strip of 256 cells
#ifndef LOOPLIFT_BACKEND_STRIPS_H
#define LOOPLIFT_BACKEND_STRIPS_H

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace looplift::backend {

struct Strip {
  /// One warp copies a strip.
  static constexpr std::size_t maxSize = 2048;

  /// The first cell's address.
  std::uintptr_t first;
  std::ptrdiff_t stride;
  /// Its offset in the packed buffer.
  std::uint32_t packed;
  std::uint16_t width;
  std::uint16_t cells;

  [[nodiscard]] constexpr std::size_t size() const { return std::size_t{width} * cells; }
  [[nodiscard]] char *cell(std::ptrdiff_t index) const {
    return reinterpret_cast<char *>(first + (index * stride));
  }
};

enum class Direction : std::uint8_t { Gather, Scatter };

/// For a strip in the host's memory.
inline void copyStrip(const Strip &strip, char *buffer, Direction direction) {
  // The compiler inlines a copy whose width it knows.
  const auto copyBy = [&](std::size_t width) __attribute__((always_inline)) {
    char *packed = buffer + strip.packed;
    for (std::ptrdiff_t index = 0; index < strip.cells; ++index, packed += width)
      if (direction == Direction::Gather)
        std::memcpy(packed, strip.cell(index), width);
      else
        std::memcpy(strip.cell(index), packed, width);
  };
  if (strip.width == sizeof(double))
    copyBy(sizeof(double));
  else if (strip.width == sizeof(float))
    copyBy(sizeof(float));
  else
    copyBy(strip.width);
}

} // namespace looplift::backend

#endif
