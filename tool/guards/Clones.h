// Lets text that needs no guards call functions that have none either, which the compiler can then
// inline and vectorise as it does in the plain build.
//   double at(int i) { return LOOPLIFT_READ(u[i]); }
//   double looplift_plain_at(int i) { return u[i]; }
//   if (LOOPLIFT_NOTHING_RESIDENT) for (...) sum += looplift_plain_at(i); else ...
// A call that keeps its name is always right, so any doubt leaves it as it is.
#pragma once

#include "guards/Reachability.h"
#include "guards/Repeats.h"

namespace looplift::guards {

class Clones {
public:
  /// `guards` holds those of every function.
  Clones(const Context &context, const Repeats &repeats, const Guards &guards);

  /// The calls that would gain by a clone.
  [[nodiscard]] const Places &calls() const { return gaining; }
  /// Renames the calls in loops that need no guards where they stand, and those in `copies`: the
  /// text that stands a second time without guards.
  void addTo(Guards &guards, const std::vector<ir::Span> &copies,
             const Reachability &reachability) const;

private:
  struct Call {
    ir::Span callee; ///< Its definition.
    /// Each instantiation of the caller, with its call.
    std::vector<std::pair<std::size_t, const ir::HostCall *>> uses;
  };

  void findFunctions(const Repeats &repeats);
  void findCalls();
  void keepThoseThatGain(const Guards &guards);
  [[nodiscard]] Places callsLeadingTo(Places places) const;
  [[nodiscard]] bool needsNoGuards(std::size_t caller, const ir::HostCall &call,
                                   const Guards &guards, const Reachability &reachability) const;

  const Context &context;
  const std::vector<ir::HostFunction> &functions;
  /// The instantiations and the units' copies of each body, by its start.
  std::map<ir::Anchor, std::vector<std::size_t>> sharers;
  /// By their definitions.
  std::map<ir::Span, Clone> candidates;
  std::map<ir::Anchor, Call> named;
  Places gaining;
  Places skippingSites;
};

/// Whether the statement lies in a block that begins with everything on the host, and launches
/// nothing.
bool isSettled(std::size_t index, std::size_t statement, const ir::HostFunction &function,
               const Guards &guards, const Reachability &reachability);

} // namespace looplift::guards
