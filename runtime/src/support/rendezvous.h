// Where the threads of a team wait for one of them to act. Unlike a barrier it cannot hang: a
// meeting to which some thread does not come in time is called off for all.
//   if (point.attend(number, leads, size) && leads) { act(); point.dismiss(); }
// Each thread counts the meetings itself, those that are called off too.
#ifndef LOOPLIFT_SUPPORT_RENDEZVOUS_H
#define LOOPLIFT_SUPPORT_RENDEZVOUS_H

#include <atomic>
#include <cstdint>

namespace looplift {

class Rendezvous {
public:
  static constexpr int mostThreads = 1024;

  /// While no thread uses it. The next meeting has the number 0.
  void reset() { state = held = 0; }

  /// False if it is called off. Else the leader goes on once all have come, and the others once it
  /// has dismissed them.
  bool attend(std::uint64_t meeting, bool leads, int threads);
  /// `forGood` calls off all later meetings.
  void dismiss(bool forGood);

private:
  /// The number of the next meeting, and below it how many have come.
  std::atomic<std::uint64_t> state = 0;
  /// One more than the number of the last that was held.
  std::atomic<std::uint64_t> held = 0;
  /// Each time, more meetings are called off.
  std::atomic<unsigned> timeouts = 0;
};

} // namespace looplift

#endif
