#include "guards/Sharing.h"

#include "guards/Causes.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace looplift::guards {
namespace {

using Kind = Guard::Kind;

bool callsRuntime(std::size_t function, const Analyses &analyses) {
  Guards own;
  RangeNumbers numbers;
  return analyses.context.program.functions[function].isUsers &&
         (!analyses.reachability.sitesOf(function).empty() ||
          !placeGuards(function, analyses, numbers, own) || !own.guards.empty());
}

} // namespace

std::optional<ir::CopyPoint> findSharing(const Analyses &analyses, const ir::HostVariable *lost) {
  const ir::HostProgram &program = analyses.context.program;
  if (!analyses.context.sites.anyLaunches())
    return std::nullopt;
  if (lost)
    return sharingAt(program.functions[lost->function],
                     fmt::format("the runtime cannot be told where '{}' lies", lost->name),
                     "keep its arrays on the heap");
  for (const auto [index, function] : llvm::enumerate(program.functions)) {
    if (function.isCoroutine && function.isUsers)
      return sharingAt(function, fmt::format("'{}' is a coroutine", function.name),
                       "make it a plain function");
    if (analyses.handlers.reached().contains(index) && callsRuntime(index, analyses))
      return sharingAt(
          function, fmt::format("a signal may run '{}', which may use the arrays", function.name),
          "let the handler only set a volatile flag, and act on it in the time loop");
    for (const ir::HostCall &call : function.calls)
      if (function.isStartup && has(analyses.summaries.of(call).traits, Traits::SharesAll))
        return sharingBy(call, program);
  }
  return std::nullopt;
}

Guards shareEverything(const Analyses &analyses, const ir::CopyPoint &cause) {
  const ir::HostProgram &program = analyses.context.program;
  Guards shared{.copies = {cause}, .sharing = cause};
  for (const auto [index, function] : llvm::enumerate(program.functions)) {
    for (const std::size_t number : analyses.reachability.sitesOf(index))
      if (const SiteText &site = analyses.context.sites.sites[number]; site.launches)
        shared.guards.try_emplace({site.span, Kind::SharedScope}, function.statements[1].where);
    if (!analyses.handlers.isHandler(index) || !function.isUsers)
      continue;
    if (!function.body)
      return {.failure =
                  ir::Refusal{ir::Reason::Uneditable, function.statements.front().where,
                              fmt::format("the signal handler '{}' has no text that can be edited",
                                          function.name)}};
    shared.guards.try_emplace({*function.body, Kind::Handler}, function.statements[1].where);
  }
  return shared;
}

} // namespace looplift::guards
