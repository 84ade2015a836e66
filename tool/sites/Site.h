// A stretch of the user's text, with the plan by which the device runs it in its place.
#pragma once

#include "ir/Arena.h"
#include "ir/Outline.h"
#include "ir/Walk.h"
#include "sites/Describe.h"

namespace looplift::sites {

/// A file and a line in it.
using Line = std::pair<std::string, unsigned>;

struct Site {
  /// As in the runtime's Site.
  enum class Kind : std::uint8_t { Single, Follower, HostOnly, Enclosing };

  Kind kind;
  const ir::Function *function;
  ir::Span span;
  NestName lines;
  ir::SiteIR plan;
  std::vector<std::string> layoutChecks;
  /// For HostOnly.
  std::optional<ir::Refusal> refusal;
  /// Lines of the loops in functions that its text calls.
  std::set<Line> calledLoops;
  /// The functions of the outline that its statements call, on paths that were assumed away too.
  std::set<std::size_t> callees;
  /// Loops round it and round the calls of its function.
  unsigned depth = 0;
  /// As in ir::Statement.
  bool byTeam = false;
  /// As in ir::Region. Its footprints then leave out some of what its text touches.
  bool omitsLoads = false;
  /// Its plan holds only while some flag has one value, as for `if (verbose) printf(...)`.
  bool assumesFlag = false;
  /// As describeConditions().
  std::string conditions;
  /// The scalars among its inputs whose values neither it nor anything after it reads.
  ir::ExprSet deadInputs;
  /// That of its function. Whoever builds expressions from the plan's must have it in scope.
  std::shared_ptr<ir::Arena> arena;
  /// Host text, or empty. Two sites may share their text, if just one of these holds in each run.
  std::string precondition;
  ir::Departure departure;
  ir::SiteForm form = ir::SiteForm::Statement;

  /// Whether its text is safe without guards once it has declined, provided that nothing in it
  /// launches. None is known to; the planning of guards, which sees every call, has the last word.
  bool coversText = false;
  /// Of its launch function, unique in the program.
  std::string name;
  /// One of many that launch only if their fused run cannot.
  bool rare = false;
  /// For a loop round other sites, which does better to run them when it has few iterations itself:
  /// the fewest threads with which it does not.
  std::optional<double> yieldsBelow;

  /// Instantiations share their text, in which a name need not have the same type for all.
  [[nodiscard]] bool hasOwnText() const { return function->instantiations == 1 && !byTeam; }
  /// Whether it guards a host loop that may be left early, such as a search. Fetching all that the
  /// loop could reach might cost far more than the loop, so its function only tells if anything is
  /// stale.
  [[nodiscard]] bool guardsSearch() const;
  /// Whether it guards a host loop, and may tell it to run with a guard on each access instead.
  [[nodiscard]] bool guardsLazily() const;
  /// Keeps only its general kernels with 64-bit indices, which are quick to compile.
  void makeRare();
};

} // namespace looplift::sites
