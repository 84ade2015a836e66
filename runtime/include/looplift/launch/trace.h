// Checks a rule on the cells that one iteration of a nest visits, where its subscripts need no
// data.
//
//   static Trace trace(Trace::WrittenBeforeRead);
//   const bool filled = trace.holds(launch, {n}, [&] {
//     for (int i = 0; i < n; ++i)
//       if (!trace.write(0, i ^ 1)) return false;
//     ...
//     return true;
//   });
//
// The answer is kept for each key, which has every value that the visits depend on.
#ifndef LOOPLIFT_LAUNCH_TRACE_H
#define LOOPLIFT_LAUNCH_TRACE_H

#include "looplift/launch/launch.h"

namespace looplift {

/// It is used under the runtime's lock, which a launch holds once it has an array.
class LOOPLIFT_LOCAL Trace {
public:
  enum Rule : std::uint8_t {
    WrittenBeforeRead,
    /// A cell that is written has no other visit in another turn of the same phase. The upper 32
    /// bits of a turn are its phase.
    NoRaces,
  };

  explicit constexpr Trace(Rule rule) : rule(rule) {}

  template <class Visits>
  bool holds(const Launch &launch, std::initializer_list<std::int64_t> key, Visits visits) {
    bool answer = false;
    if (launch.trustsFootprints() && !recall(key, answer))
      remember(key, answer = visits());
    return answer;
  }

  /// False if the visit breaks the rule, or if there have been too many to follow.
  bool read(int array, std::int64_t cell, std::int64_t turn = 0);
  bool write(int array, std::int64_t cell, std::int64_t turn = 0);

private:
  struct State;

  bool recall(std::initializer_list<std::int64_t> key, bool &answer);
  void remember(std::initializer_list<std::int64_t> key, bool answer);

  Rule rule;
  State *state = nullptr;
};

} // namespace looplift

#endif
