// The LOOPLIFT_ environment variables, read once. A bad value ends the program before `main`.
#ifndef LOOPLIFT_SUPPORT_SETTINGS_H
#define LOOPLIFT_SUPPORT_SETTINGS_H

#include <cstddef>
#include <cstdint>
#include <string>

namespace looplift {

enum class Offload : std::uint8_t { Never, Auto, Always };

struct Settings {
  Offload offload = Offload::Never;
  bool requireDevice = false;
  /// Sites that are still to run on the host.
  std::int64_t switchAfter = 0;
  /// The seed of a clock that shows random times, or zero.
  std::int64_t randomClock = 0;
  /// Negative: by the MPI local rank.
  std::int64_t device = -1;
  std::int64_t localRank = 0;
  /// MPI ranks of this machine for each of its GPUs.
  std::int64_t ranksOfDevice = 1;
  std::size_t memoryLimit = SIZE_MAX;
  /// For copies and walks, the program's own included.
  std::int64_t mostThreads = INT64_MAX;
  /// Set once the program is known to have threads.
  bool threaded = false;
  /// Set by looplift_share_all().
  bool allShared = false;
  /// The program can ask which floating-point exceptions have been raised.
  bool testsExceptions = false;
  /// Every tuned kernel runs, however small its arrays are.
  bool eager = false;
  /// Short kernels may be handed to the device in graphs.
  bool graphs = true;
  bool check = false;
  bool profile = false;
  const char *statisticsPath = nullptr;

  [[nodiscard]] bool counts() const { return profile || statisticsPath != nullptr; }
};

/// Nothing launches until the runtime's constructor has set them.
inline constinit Settings settings;

Settings readSettings();

} // namespace looplift

#endif
