// Which OpenMP regions lend their loops: the master launches each `omp for` while the team waits,
// and all else that the region runs, in its callees too, takes guards like other text.
//   #pragma omp parallel
//   { relax(u); report(u); }      relax holds an `omp for`, report an `omp single`
// The team meets in front of each such loop, so no thread may be waiting there for another's work.
#pragma once

#include "guards/Reachability.h"

namespace looplift::guards {

class Teams {
public:
  Teams(const Context &context, const Summaries &summaries, const Reachability &reachability);

  /// For a call of the function's that stands for a directive.
  [[nodiscard]] bool lends(std::size_t function, const ir::HostCall &call) const;
  /// The same: whether threads may each launch for themselves within it.
  [[nodiscard]] bool launchesApart(std::size_t function, const ir::HostCall &call) const;
  /// Whether threads that launch for themselves may run the statement. A directive then orders
  /// their launches.
  [[nodiscard]] bool isAmongLaunchers(std::size_t function, std::size_t statement) const;
  /// For a region that would lend its loops: where its threads may wait for each other, or null.
  [[nodiscard]] const ir::HostCall *findWait(std::size_t function, const ir::HostCall &call) const;

private:
  /// Of a function and all that it calls.
  struct Facts {
    bool meets = false; ///< It reaches the site of an `omp for`.
    bool polls = false; ///< It may read what another thread is changing.
    const ir::HostCall *wait = nullptr;

    bool operator==(const Facts &) const = default;
  };

  [[nodiscard]] Facts factsOf(std::size_t function, std::optional<std::size_t> within) const;
  [[nodiscard]] bool isInLoopOnHost(std::size_t function, std::size_t statement) const;
  void findLaunchers();

  const Context &context;
  const Summaries &summaries;
  const Reachability &reachability;
  const std::vector<ir::HostFunction> &functions;
  std::vector<Facts> facts;
  std::vector<bool> amongLaunchers;
  /// By function: the statements of its constructs in which threads launch apart.
  std::vector<std::vector<std::size_t>> apart;
};

} // namespace looplift::guards
