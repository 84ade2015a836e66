// Holds the steps of one site until there are enough for its quickest pipeline.
//
// Each way to run them, the site's own kernels among them, is timed when it first can run, and
// again after ever more steps. All give the same bits.
#ifndef LOOPLIFT_LAUNCH_STEP_QUEUE_H
#define LOOPLIFT_LAUNCH_STEP_QUEUE_H

#include "launch/pipelines.h"

#include <map>

namespace looplift {

class StepQueue {
public:
  /// False if the step is not worth holding.
  bool wants(const StencilStep &step);
  [[nodiscard]] bool isContinuedBy(const HeldStep &step) const {
    return steps.empty() || step.isLike(steps.back());
  }
  /// After wants(), and with no other step between.
  void add(HeldStep step);
  /// It takes no more device memory, since the heap may be what is asking the device for something.
  void runAll();
  [[nodiscard]] bool empty() const { return steps.empty(); }

private:
  /// A plan, or with none the site's own kernels.
  struct Way {
    const PipelinePlan *plan;
    /// The least that a step has taken. Where no clock counts: how often it has run.
    double cost = 0;
    bool isDue = true;

    [[nodiscard]] double rank() const { return isDue ? -1 : cost; }
  };

  /// Of a site at about one size.
  struct History {
    std::vector<Way> ways;
    std::int64_t steps = 0;
    std::int64_t nextTrial = 0;
    /// Steps in a row that no other has followed.
    std::int64_t lonely = 0;
  };

  enum class Waiting : std::uint8_t { ForMore, No };

  void run(Waiting waiting);
  /// Whether the first `count` steps follow each other as the way needs.
  [[nodiscard]] bool areJoined(const Way &way, std::size_t count) const;
  /// False if it cannot run these steps.
  bool runBy(Way &way, std::size_t repeats);

  std::map<std::pair<const StepForm *, int>, History> histories;
  /// That of the steps, and that of the one that was last asked about.
  History *history = nullptr;
  History *wanted = nullptr;
  std::vector<HeldStep> steps;
  /// Only while there are steps.
  Spares spares;
};

} // namespace looplift

#endif
