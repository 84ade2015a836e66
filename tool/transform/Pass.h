// What a pass is, and how the passes of a table are run on a site.
#pragma once

#include "analysis/Analyses.h"

#include <span>

namespace looplift::transform {

enum class Purpose : std::uint8_t {
  Launch,
  /// The site stays on the host, and only needs its footprints, as one guard for its loops.
  Guard,
};

struct Context {
  const ir::Options &options;
  const ir::Target &target;
  Purpose purpose;
  analysis::Analyses analyses;
  ir::Owning owning = ir::Owning::Inspected;
};

using Outcome = ir::OrRefusal<ir::Proved<ir::SiteIR>>;

/// The type of every pass. Passes.def lists them.
using PassFunction = Outcome(ir::SiteIR, Context &);

struct Pass {
  enum Role : std::uint8_t {
    /// Every site needs it, for a launch or for a guard.
    Always,
    /// Every launch needs it.
    Required,
    /// --disable turns it off.
    Optional,
  };

  std::string_view name;
  Role role;
  /// Null for an analysis, which only has a dump.
  PassFunction *run;
  /// An optional pass without which this one is off too.
  std::string_view needs;
  /// Null for all of the site.
  std::string (*print)(const ir::SiteIR &, Context &) = nullptr;
};

/// What --dump=NAME asks for, and where it goes.
struct Dump {
  std::string_view name;
  std::string text;
};

/// Each pass's premises become the site's. Throws std::logic_error if one leaves a faulty site.
ir::OrRefusal<ir::SiteIR> runPasses(std::span<const Pass> passes, ir::SiteIR site, Context &context,
                                    Dump &dump);

/// For a pass that takes nests one by one, while each still has a launch to itself.
using NestOutcome = ir::OrRefusal<ir::Proved<ir::Nests>>;
Outcome forEachNest(ir::SiteIR &site, llvm::function_ref<NestOutcome(const ir::NestPtr &)> change);

} // namespace looplift::transform
