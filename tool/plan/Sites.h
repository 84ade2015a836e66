// Finds the sites of a program: which statements go to the device, alone and together.
//   for (t...) { nest A; nest B; p[0] += 1; printf(...); }
// The time loop is left to the host. A and B are sites, within a site for the run A, B, p[0] += 1.
// A nest that must stay on the host gets a site that only guards it.
#pragma once

#include "ir/Outline.h"
#include "ir/Verdict.h"
#include "plan/SitePlan.h"

namespace looplift::plan {

/// Fewer threads than a warp never pay for a launch of their own.
constexpr double FewestThreads = 32;

/// A file and a line in it.
using Line = std::pair<std::string, unsigned>;

struct Site {
  /// As in the runtime's Site.
  enum class Kind : std::uint8_t { Single, Follower, HostOnly, Enclosing };

  Kind kind;
  const ir::Function *function;
  ir::Span span;
  NestName lines;
  SitePlan plan;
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
  /// Whether its text is safe without guards once it has declined, provided that nothing in it
  /// launches. None is known to; the planning of guards, which sees every call, has the last word.
  bool coversText = false;
  /// Of its launch function, unique in the program.
  std::string name;
  /// One of many that launch only if their fused run cannot.
  bool rare = false;
  /// A loop round other sites, which does better to run them when it has few iterations itself.
  bool yields = false;
};

struct Sites {
  /// An enclosing site comes before those within it.
  std::vector<Site> all;
  std::vector<ir::Verdict> verdicts;
};

/// The outline must outlive the result.
Sites chooseSites(const ir::Outline &outline, const Options &options);
std::string print(const Sites &sites);

} // namespace looplift::plan
