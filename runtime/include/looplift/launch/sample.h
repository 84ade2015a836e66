// Finds out how long a nest's loops are where their bounds do not say, for the cost model.
//   for (p = 0; p < n; p++) while (fabs(f(x[p])) > tolerance) x[p] -= f(x[p]) / slope(x[p]);
// The launch code runs a few iterations of a slice of the nest, on copies of the memory that they
// touch. So whatever the slice does, it cannot fault or hang, and the program cannot tell that it
// ran. The findings depend on the program's data alone.
#ifndef LOOPLIFT_LAUNCH_SAMPLE_H
#define LOOPLIFT_LAUNCH_SAMPLE_H

#include "looplift/launch/launch.h"

namespace looplift {

/// A loop of the slice. Outer ones are listed first.
struct SampledLoop {
  /// The index of the loop round it, or -1.
  int parent;
  /// Of one trip in the nest itself, without its inner loops.
  double operations;
};

/// What the slice calls.
class LOOPLIFT_LOCAL Sample {
public:
  /// Chooses one of the iterations of a loop to stand for all. 0 if there are none.
  std::int64_t pick(int loop, std::int64_t trips);
  /// Counts a trip of any other loop. False: the slice must return.
  bool trip(int loop);
  /// The copy of a cell of the program's.
  template <class T> T &cell(Address address) {
    return *static_cast<T *>(copyOf(address, sizeof(T)));
  }
  /// A cell of an array that only the device has. Zero at first.
  template <class T>
  T &cell(const char *array, std::initializer_list<std::int64_t> rows, std::int64_t byte) {
    return *static_cast<T *>(scratchCell(array, rows, byte, sizeof(T)));
  }

protected:
  Sample() = default;

private:
  void *copyOf(Address address, std::size_t size);
  void *scratchCell(const char *array, std::initializer_list<std::int64_t> rows, std::int64_t byte,
                    std::size_t size);
};

/// When a nest is sampled: in its first run with threads enough for a device, whenever they have
/// doubled, and in the first few runs that are as large but have other parameters.
class LOOPLIFT_LOCAL Sampling {
public:
  bool isDue(double threads, std::initializer_list<std::int64_t> parameters) {
    if (threads < mostThreads || isOff)
      return false;
    std::uint64_t hash = 0;
    for (const std::int64_t parameter : parameters)
      hash = (hash + static_cast<std::uint64_t>(parameter)) * 0x9E3779B97F4A7C15;
    return (threads >= 2 * mostThreads || (repeatsLeft > 0 && (hash != key || !hasBegun))) &&
           begin(threads, hash);
  }

protected:
  void run(std::initializer_list<SampledLoop> loops, void (*slice)(const void *, Sample &),
           const void *closure, double *means);

  bool isKnown = false;

private:
  bool begin(double threads, std::uint64_t hash);

  /// Of the runs that were sampled. One iteration of fewer would cost too much of the nest's time.
  double mostThreads = 256;
  std::uint64_t key = 0;
  int repeatsLeft = 4;
  bool hasBegun = false;
  bool isOff = false;
};

/// Static in the launch code, for each thread.
template <int Loops> class LOOPLIFT_LOCAL Trips : public Sampling {
public:
  template <class Slice> void sample(std::initializer_list<SampledLoop> loops, const Slice &slice) {
    const auto call = [](const void *closure, Sample &taken) {
      (*static_cast<const Slice *>(closure))(taken);
    };
    run(loops, call, &slice, means);
  }

  /// The mean for each trip of the loop round it.
  [[nodiscard]] double of(int loop, double guess) const { return isKnown ? means[loop] : guess; }

private:
  double means[Loops] = {};
};

} // namespace looplift

#endif
