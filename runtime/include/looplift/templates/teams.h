// Gives each iteration of a box a team of threads, and work arrays in shared memory.
//
//   const Team team(space);
//   const int line = team.place(space).x();
//   const auto a = team.array<double>(space.origins[0]);
//   team.share(n, [&](int i) { a[i] = x[i * lines + line]; });
//   team.share(n, [&](int i) { x[i * lines + line] = a[n - 1 - i]; });
//
// A block has several teams. Neighbouring threads belong to neighbouring teams, so they touch
// neighbouring cells whether the lines lie along the rows of an array or across them.
#ifndef LOOPLIFT_TEAMS_H
#define LOOPLIFT_TEAMS_H

#include "looplift/launch/launch.h"
#include "looplift/templates/boxes.h"

namespace looplift {

template <int Arrays> struct TeamSpace {
  int first[mostAxes];
  int count[mostAxes];
  int teams;
  /// Of the teams of a block.
  int bits;
  /// Where the first team has cell 0 of each array, in pairs of cells.
  int origins[Arrays];
};

/// The arrays of a block's teams are interleaved by pairs, so a complex number stays whole.
template <class T> struct TeamArray {
  int origin;
  int bits;

  __device__ __forceinline__ T &operator[](int cell) const {
    return sharedMemory<T>()[(2 * (origin + ((cell >> 1) * (1 << bits)))) + (cell & 1)];
  }
};

/// A thread's part in its team.
class Team {
public:
  static constexpr int residentBlocks = 4;

  template <int Arrays>
  __device__ explicit Team(const TeamSpace<Arrays> &space)
      : bits(space.bits),
        slot(awaitEarlierKernels(static_cast<int>(threadIdx.x)) & ((1 << bits) - 1)),
        number(static_cast<int>(blockIdx.x << bits) + slot), isIdle(number >= space.teams) {}

  template <int Arrays>
  [[nodiscard]] __device__ Place<int> place(const TeamSpace<Arrays> &space) const {
    const int plane = number / space.count[0];
    return {0,
            {space.first[0], space.first[1], space.first[2]},
            {number % space.count[0], plane % space.count[1], plane / space.count[1]},
            {},
            {}};
  }

  template <class T> [[nodiscard]] __device__ TeamArray<T> array(int origin) const {
    return {origin + slot, bits};
  }

  /// Deals out so many iterations, and waits for the block.
  template <class Visit> __device__ __forceinline__ void share(int count, Visit visit) const {
    const int size = static_cast<int>(blockThreads >> bits);
    int at = isIdle ? count : static_cast<int>(threadIdx.x >> bits);
    // With no test between them, the loads of two iterations wait for memory together.
    for (; at + size < count; at += 2 * size) {
      visit(at);
      visit(at + size);
    }
    if (at < count)
      visit(at);
    __syncthreads();
  }

private:
  int bits;
  /// Among the teams of its block, and among all.
  int slot;
  int number;
  bool isIdle;
};

/// The launch code's side: the blocks that cover a box.
template <int Arrays> class TeamBlocks {
public:
  struct Array {
    Range cells;
    int cellSize;
  };

  /// Before the launch is bound. Several blocks should fit on a processor.
  TeamBlocks(const Launch &launch, const TiledBox &box, bool isRaceFree,
             const Array (&arrays)[Arrays]) {
    std::int64_t teams = 1;
    for (int axis = 0; axis < mostAxes; ++axis) {
      space.first[axis] = static_cast<int>(box.axes[axis].first);
      space.count[axis] = static_cast<int>(box.axes[axis].count);
      teams = detail::product(teams, box.axes[axis].count);
    }
    std::int64_t bytes = 0;
    for (const Array &array : arrays) {
      if (detail::magnitude(array.cells) > furthestCell)
        return;
      bytes += bytesOf(array);
    }
    const DeviceShape &device = launch.device();
    if (!isRaceFree || box.wide || bytes > device.sharedBytes || teams > INT32_MAX - blockThreads)
      return;
    int bits = mostBits;
    while (bits > 0 && (bytes << bits > bytesOfBlock || teams >> bits < device.processors))
      --bits;
    space.teams = static_cast<int>(teams);
    space.bits = bits;
    for (int at = 0; at < Arrays; ++at) {
      const Array &array = arrays[at];
      space.origins[at] = static_cast<int>((sharedBytes / (2 * array.cellSize)) -
                                           ((array.cells.first >> 1) * (1 << bits)));
      sharedBytes += static_cast<unsigned>(bytesOf(array) << bits);
    }
  }

  /// Whether there are teams, and the arrays of at least one fit into a block.
  [[nodiscard]] bool suit() const { return space.teams > 0; }

  /// Starts one of a kernel's two forms.
  template <class Narrow, class Wide, class... Arguments>
  void run(Launch &launch, Narrow narrowKernel, Wide wideKernel,
           const Arguments &...arguments) const {
    const auto blocks = static_cast<unsigned>(trips(0, space.teams, 1 << space.bits));
    const Grid grid{{blocks}, {blockThreads}, true, sharedBytes};
    if (launch.narrow())
      launch.run(narrowKernel, grid, space, arguments...);
    else
      launch.run(wideKernel, grid, space, arguments...);
  }

private:
  static constexpr int mostBits = 5;
  static constexpr std::int64_t bytesOfBlock = 32768;
  static constexpr std::int64_t furthestCell = 1 << 20;
  static constexpr std::int64_t alignment = 16;

  /// For one team.
  static std::int64_t bytesOf(const Array &array) {
    const Range pairs(array.cells.first >> 1, array.cells.last >> 1);
    return trips(0, 2 * array.cellSize * pairs.size(), alignment) * alignment;
  }

  TeamSpace<Arrays> space{};
  unsigned sharedBytes = 0;
};

} // namespace looplift

#endif
