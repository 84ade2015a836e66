#include "guards/Scopes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace looplift::guards {
namespace {

using ir::HostFunction;
using Kind = Guard::Kind;

Guard announcementOf(const ir::HostVariable &local) {
  const ir::Span place{*local.declared, *local.declared};
  if (local.isCallers)
    return {place, Kind::Result, {local.name}};
  return {place, Kind::Local, {local.name, local.hasDestructor ? "1" : "0"}};
}

/// The functions that a library may call from within a call that has guards, with its own arrays.
std::set<std::size_t> keptCallbacks(const Context &context) {
  const std::vector<HostFunction> &functions = context.program.functions;
  std::set<std::size_t> kept;
  bool hasUnnamed = false;
  for (const HostFunction &function : functions)
    for (const ir::HostCall &call : function.calls) {
      const Description *description = context.descriptionOf(call);
      if (!description || !has(description->traits, Traits::KeepsCallback))
        continue;
      bool isNamed = false;
      for (const ir::HostArgument &argument : call.arguments)
        if (argument.function) {
          kept.insert(*argument.function);
          isNamed = true;
        } else if (argument.isNull && argument.kind == ir::HostArgument::Kind::Value) {
          isNamed = true;
        }
      hasUnnamed = hasUnnamed || !isNamed;
    }
  for (const auto [index, function] : llvm::enumerate(functions))
    if (hasUnnamed && function.addressTaken && !function.isVirtual)
      kept.insert(index);
  return kept;
}

} // namespace

bool isReadAtExit(const Context &context, const Summaries &summaries) {
  const auto runsLate = [&](const HostFunction &function) {
    return function.runsAtExit ||
           (function.isStartup && llvm::any_of(function.calls, [&](const ir::HostCall &call) {
              const Summary summary = summaries.of(call);
              return call.deferred && (has(summary.traits, Traits::CallsUser | Traits::CallsBack) ||
                                       summary.wild != Touch());
            }));
  };
  const auto callsMain = [&](const HostFunction &function) {
    return llvm::any_of(function.calls, [&](const ir::HostCall &call) {
      return llvm::any_of(summaries.targetsOf(call), [&](std::size_t target) {
        return context.program.functions[target].name == "main";
      });
    });
  };
  return context.hasOutsiders() || summaries.keepsPointers() ||
         has(summaries.programTraits(), Traits::OutlivesMain | Traits::StartsThread) ||
         llvm::any_of(context.program.functions, runsLate) ||
         llvm::any_of(context.program.functions, callsMain);
}

bool launchesAmongThreads(const Analyses &analyses) {
  const auto runsThreads = [&](std::size_t index) {
    const HostFunction &function = analyses.context.program.functions[index];
    return llvm::any_of(function.calls, [&](const ir::HostCall &call) {
      return analyses.teams.launchesApart(index, call);
    });
  };
  return has(analyses.summaries.programTraits(), Traits::StartsThread) ||
         llvm::any_of(llvm::seq(analyses.context.program.functions.size()), runsThreads);
}

void addScopes(const Analyses &analyses, const std::vector<bool> &dropped, Guards &guards) {
  const Context &context = analyses.context;
  const std::vector<HostFunction> &functions = context.program.functions;
  const std::string threads = launchesAmongThreads(analyses) ? "1" : "0";
  const std::set<std::size_t> callbacks = keptCallbacks(context);
  for (const auto [index, function] : llvm::enumerate(functions))
    if (function.body && !dropped[index] &&
        (analyses.reachability.launches(index) || context.options.everywhere)) {
      // The handlers of a function-try-block come after the scope.
      const bool isLast = function.name == "main" && !analyses.readAtExit &&
                          function.statements[1].span == function.body;
      const Kind kind = callbacks.contains(function.chosen) ? Kind::CallbackScope : Kind::Scope;
      guards.guards.try_emplace({*function.body, isLast ? Kind::MainScope : kind, {threads}},
                                function.statements[1].where);
    }
  for (const ir::HostVariable &variable : context.program.variables)
    if (variable.declared && context.isAnnounced(variable))
      guards.guards.try_emplace(announcementOf(variable),
                                functions[variable.function].statements[1].where);
}

} // namespace looplift::guards
