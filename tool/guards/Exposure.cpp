#include "guards/Exposure.h"

#include "guards/Causes.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::guards {
namespace {

using ir::HostArgument;
using ir::HostCall;
using ir::HostFunction;
using Kind = ir::Escape::Kind;

/// The shipped descriptions name what a function keeps, but for what it puts into its result.
bool mayKeepArguments(std::size_t index, const Context &context) {
  const HostFunction &function = context.program.functions[index];
  const Description *description = context.descriptionOf(index);
  if (function.hasBody || function.isAbstract || function.library == ir::Library::Cxx)
    return false;
  if (description && has(description->traits, Traits::Unseen))
    return true;
  if (function.isPure || (description && description->builtIn))
    return function.library == ir::Library::Other && function.returnsAddress;
  return true;
}

Kind escapeOf(const HostArgument &argument, const Context &context) {
  const Kind kind = argument.escape.kind;
  if (kind == Kind::Nothing || kind == Kind::Anything)
    return kind;
  if (argument.origin.kind == ir::Origin::Kind::Variable) {
    const ir::HostVariable &variable = context.program.variables[argument.origin.index];
    if (!variable.global && !variable.holdsArray)
      return Kind::Nothing;
  }
  const ir::TypeSet read = argument.isString   ? context.textTypes() | argument.reach.own
                           : argument.bytewise ? ir::TypeSet::all()
                                               : argument.reach.own | argument.reach.contents;
  return argument.isConst && !context.need({read}) ? Kind::Nothing : kind;
}

bool isOpenToLibraries(const Context &context, const Summaries &summaries) {
  const ir::HostProgram &program = context.program;
  const GuardOptions &options = context.options;
  const auto opens = [&](const auto &entry) {
    const auto &[index, function] = entry;
    // A datatype may hold the address that MPI_Get_address gives.
    return function.hooksLibrary || function.name == "MPI_Get_address" ||
           (function.addressTaken && !function.isPure && mayKeepArguments(index, context));
  };
  // A library's thread may wait for one of the program's, and its wait may end a request.
  return program.hidesEscapes || options.isReachedByName || options.everywhere ||
         context.isUsedByKernels(program.handedOut) ||
         has(summaries.programTraits(), Traits::StartsThread | Traits::StartsRequest) ||
         llvm::any_of(llvm::enumerate(program.functions), opens) ||
         llvm::any_of(program.variables, [&](const ir::HostVariable &variable) {
           return variable.isUsers && options.unseenSymbols.contains(variable.symbol);
         });
}

Exposure exposureBy(const HostCall &call, bool takesGuards, const Context &context,
                    const Summaries &summaries) {
  if (call.kind != HostCall::Kind::Direct && call.kind != HostCall::Kind::OpenMP)
    return has(summaries.inferred(call).traits, Traits::Unseen) ? Exposure::Everything
                                                                : Exposure::None;
  if (call.kind == HostCall::Kind::OpenMP || !mayKeepArguments(call.callee, context))
    return Exposure::None;
  Exposure exposure = Exposure::None;
  for (const HostArgument &argument : call.arguments) {
    const Kind kind = escapeOf(argument, context);
    if (kind == Kind::Nothing)
      continue;
    // A site's text may run in a copy that has no guards.
    const auto holdsIt = [&](const SiteText &site) {
      return encloses(site.span, argument.escape.text);
    };
    if (kind >= Kind::Unbounded || !takesGuards || llvm::any_of(context.sites.sites, holdsIt))
      return Exposure::Everything;
    exposure = Exposure::Named;
  }
  return exposure;
}

} // namespace

Exposure findExposure(const Context &context, const Summaries &summaries,
                      const std::vector<bool> &unguarded) {
  if (isOpenToLibraries(context, summaries))
    return Exposure::Everything;
  Exposure exposure = Exposure::None;
  for (const auto [index, function] : llvm::enumerate(context.program.functions)) {
    const bool takesGuards = function.isUsers && !unguarded[index] && !function.isConstexpr;
    for (const HostCall &call : function.calls) {
      // A library may call `exit`, which runs the destructors of globals without guards.
      if (function.isStartup && call.deferred && summaries.of(call).wild != Touch())
        return Exposure::Everything;
      exposure = std::max(exposure, exposureBy(call, takesGuards, context, summaries));
    }
  }
  return exposure;
}

std::vector<Guard> exposuresOf(const HostCall &call, const Context &context) {
  std::vector<Guard> guards;
  if (call.kind != HostCall::Kind::Direct || !mayKeepArguments(call.callee, context))
    return guards;
  for (const HostArgument &argument : call.arguments) {
    const Kind kind = escapeOf(argument, context);
    if (kind != Kind::Nothing && (kind != Kind::Variable || context.isMirrorable(argument.origin)))
      guards.push_back({argument.escape.text,
                        Guard::Kind::Expose,
                        {kind == Kind::Variable ? "OBJECT"
                         : kind == Kind::Block  ? "BLOCK"
                                                : "VECTOR",
                         causeOfConfined(call, context.program).literal()}});
  }
  return guards;
}

} // namespace looplift::guards
