// What the passes know of the machine that they plan for.
#pragma once

#include <cstddef>
#include <cstdint>

namespace looplift::ir {

struct Target {
  /// The most parallel loops of a nest. Further ones run inside the thread.
  std::size_t axes;
  /// Fewer threads never pay for a launch of their own.
  double fewestThreads;
  /// So many are worth more than anything that costs a second kernel, or a fourth axis.
  double enoughThreads;
  /// More gain nothing.
  double mostThreads;
  /// Of starting a kernel, in operations of one thread.
  double launchTime;
  /// The most that a thread keeps of one array for itself.
  std::int64_t localBytes;
  /// Neighbouring threads do best to touch the same line of so many bytes.
  std::int64_t lineBytes;
  /// A loop of no more trips is taken to go over the members of a struct, which one thread does
  /// best.
  std::int64_t mostMembers;
};

constexpr Target Gpu{.axes = 3,
                     .fewestThreads = 32,
                     .enoughThreads = 256,
                     .mostThreads = 262144,
                     .launchTime = 100,
                     .localBytes = 1024,
                     .lineBytes = 128,
                     .mostMembers = 8};

} // namespace looplift::ir
