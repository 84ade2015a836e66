// Which functions may launch, and which code can run while something is resident.
//   init(u);  for (t...) { step(u); probe(u); }     step launches; probe is warm; init is not
// Code that is not warm needs no guards. Threads, outsiders and callbacks make everything that they
// can call warm.
#pragma once

#include "guards/Summaries.h"

namespace looplift::guards {

class Reachability {
public:
  /// `twice`: the sites whose text takes guards although the site covers it.
  Reachability(const Context &context, const Summaries &summaries,
               const std::set<std::size_t> &twice);

  /// Indices into SiteTexts::sites.
  [[nodiscard]] const std::vector<std::size_t> &sitesOf(std::size_t function) const;
  [[nodiscard]] bool launches(std::size_t function) const { return flows[function].launches; }
  [[nodiscard]] bool launches(const ir::HostCall &call) const;
  /// For each function: whether it may reach a site that must ask the runtime.
  [[nodiscard]] std::vector<bool> findAskers() const;
  /// Whether one of the statement's own calls may launch.
  [[nodiscard]] bool callsLaunch(std::size_t function, std::size_t statement) const;
  /// Whether anything inside the statement may launch. A site that is the whole of it does not
  /// count.
  [[nodiscard]] bool holdsLaunch(std::size_t function, std::size_t statement) const;
  /// Whether a site makes current all that the statement touches.
  [[nodiscard]] bool isCovered(std::size_t function, std::size_t statement) const;
  [[nodiscard]] bool isWarm(std::size_t function, std::size_t statement) const;
  [[nodiscard]] bool isWarm(std::size_t function, const ir::HostCall &call) const;
  [[nodiscard]] bool isRecursive(std::size_t function) const;
  /// Whether code that has no guards for it may call the function while a scope is open.
  [[nodiscard]] bool isEntry(std::size_t index) const;
  /// Whether a library may launch through a hook, in a call that shows no sign of it.
  [[nodiscard]] bool hooksLaunch() const { return hasLaunchingHook; }
  /// The same, or another thread may.
  [[nodiscard]] bool launchesAtAnyTime() const;
  /// Whether locks and atomics can matter.
  [[nodiscard]] bool mayHaveThreads() const;

private:
  struct Flow {
    std::vector<std::size_t> sites;
    std::vector<bool> covered;
    std::set<std::size_t> launchingCalls; ///< Their statements.
    std::set<std::size_t> launchingSites; ///< Their first statements.
    std::optional<std::size_t> firstLaunch;
    bool launches = false;
    bool warm = false;
    bool isRelay = false; ///< See Relays.h.
  };

  void placeSites(const std::set<std::size_t> &twice);
  void findLaunches();
  [[nodiscard]] bool mayCallBack(const ir::HostCall &call) const;
  bool noteLaunches(std::size_t index);
  void findWarmth();

  const Context &context;
  const Summaries &summaries;
  const std::vector<ir::HostFunction> &functions;
  std::vector<Flow> flows;
  /// Every copy of each function that calls name.
  std::vector<std::vector<std::size_t>> copies;
  /// A function that code without a body can call may launch.
  bool callbacksLaunch = false;
  bool hasLaunchingHook = false;
};

bool isWithin(const ir::HostFunction &function, std::size_t statement, std::size_t outer);

} // namespace looplift::guards
