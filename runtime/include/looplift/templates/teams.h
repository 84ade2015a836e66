// Gives each iteration of a box a team of threads, and work arrays in shared memory.
//
//   const Team team(space);
//   const int line = team.place(space).x();
//   const auto a = team.array<double>(space.arrays[0]);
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

/// An array's even cells lie in one half and its odd cells in another, so that neighbouring threads
/// use different banks also where each takes a complex number. The teams of a block are
/// interleaved.
struct TeamLayout {
  /// In cells: where the first team has cell 0, and from one half to the other.
  int origin;
  int half;
};

template <int Arrays> struct TeamSpace {
  int first[mostAxes];
  int count[mostAxes];
  int teams;
  /// Of the teams of a block.
  int bits;
  TeamLayout arrays[Arrays];
};

template <class T> struct TeamArray {
  TeamLayout layout;
  int bits;

  __device__ __forceinline__ T &operator[](int cell) const {
    return sharedMemory<T>()[layout.origin + ((cell >> 1) * (1 << bits)) +
                             ((cell & 1) * layout.half)];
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

  template <class T> [[nodiscard]] __device__ TeamArray<T> array(TeamLayout layout) const {
    return {{layout.origin + slot, layout.half}, bits};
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
      bytes += 2 * pairsOf(array.cells) * array.cellSize;
    }
    if (!isRaceFree || box.wide || teams > INT32_MAX - blockThreads)
      return;
    const DeviceShape &device = launch.device();
    int bits = mostBits;
    while (bits > 0 && (bytes << bits > bytesOfBlock || teams >> bits < device.processors))
      --bits;
    for (int at = 0; at < Arrays; ++at) {
      const auto &[cells, cellSize] = arrays[at];
      // The second half starts in the middle of the banks.
      const std::int64_t half =
          (trips(0, pairsOf(cells) * cellSize << bits, banks) * banks) + (banks / 2);
      space.arrays[at] = {
          static_cast<int>((sharedBytes / cellSize) - ((cells.first >> 1) * (1 << bits))),
          static_cast<int>(half / cellSize)};
      sharedBytes += 2 * half;
    }
    space.bits = bits;
    space.teams = sharedBytes <= device.sharedBytes ? static_cast<int>(teams) : 0;
  }

  /// Whether there are teams, and the arrays of at least one fit into a block.
  [[nodiscard]] bool suit() const { return space.teams > 0; }

  /// Starts one of a kernel's two forms.
  template <class Narrow, class Wide, class... Arguments>
  void run(Launch &launch, Narrow narrowKernel, Wide wideKernel,
           const Arguments &...arguments) const {
    const auto blocks = static_cast<unsigned>(trips(0, space.teams, 1 << space.bits));
    const Grid grid{{blocks}, {blockThreads}, true, static_cast<unsigned>(sharedBytes)};
    if (launch.narrow())
      launch.run(narrowKernel, grid, space, arguments...);
    else
      launch.run(wideKernel, grid, space, arguments...);
  }

private:
  static constexpr int mostBits = 5;
  static constexpr std::int64_t bytesOfBlock = 32768;
  static constexpr std::int64_t furthestCell = 1 << 20;
  /// In bytes.
  static constexpr std::int64_t banks = 128;

  static std::int64_t pairsOf(Range cells) {
    return Range(cells.first >> 1, cells.last >> 1).size();
  }

  TeamSpace<Arrays> space{};
  std::int64_t sharedBytes = 0;
};

} // namespace looplift

#endif
