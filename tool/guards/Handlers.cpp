#include "guards/Handlers.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::guards {
namespace {

bool mayHandleSignals(const ir::HostFunction &function, const ir::HostProgram &program) {
  const bool fits = function.signature == "(int)" || function.anyArguments ||
                    function.signature.starts_with("(int, siginfo_t *");
  return function.handlesSignals ||
         (program.hasUnnamedHandlers && function.addressTaken && !function.isVirtual && fits);
}

} // namespace

Handlers::Handlers(const Context &context, const Summaries &summaries) {
  const ir::HostProgram &program = context.program;
  for (const auto [index, function] : llvm::enumerate(program.functions))
    if (mayHandleSignals(function, program))
      handlers.insert(index);
  std::vector<std::size_t> pending(handlers.begin(), handlers.end());
  while (!pending.empty()) {
    const std::size_t index = pending.back();
    pending.pop_back();
    if (!closure.insert(index).second)
      continue;
    for (const ir::HostCall &call : program.functions[index].calls) {
      llvm::append_range(pending, summaries.targetsOf(call));
      for (const ir::HostArgument &argument : call.arguments)
        if (argument.origin.kind == ir::Origin::Kind::Variable &&
            program.variables[argument.origin.index].isFlag)
          flags.insert(argument.origin.index);
    }
  }
}

bool Handlers::usesFlag(const ir::HostCall &call) const {
  return llvm::any_of(call.arguments, [&](const ir::HostArgument &argument) {
    return argument.origin.kind == ir::Origin::Kind::Variable &&
           flags.contains(argument.origin.index);
  });
}

} // namespace looplift::guards
