#include "guards/Uncalled.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace looplift::guards {
namespace {

using namespace ir;

bool mayRunUnnamed(const HostFunction &function) {
  return function.name == "main" || function.isStartup || function.runsAtExit ||
         function.addressTaken || function.isVirtual || function.isDestructor ||
         function.hooksLibrary;
}

} // namespace

std::set<Location> findUncalled(const HostProgram &program) {
  const std::vector<HostFunction> &functions = program.functions;
  llvm::SetVector<std::size_t> reached;
  for (const auto [index, function] : llvm::enumerate(functions))
    if (mayRunUnnamed(function))
      reached.insert(index);
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (const HostCall &call : functions[reached[next]].calls)
      if (call.kind == HostCall::Kind::Direct)
        reached.insert(call.callee);

  std::set<Location> places;
  for (const HostFunction &function : functions)
    for (const HostStatement &statement : function.statements)
      if (function.isUsers)
        places.insert(statement.where);
  // Instantiations, and the copies of an inline function, share their text.
  for (const std::size_t index : reached)
    for (const HostStatement &statement : functions[index].statements)
      places.erase(statement.where);
  return places;
}

} // namespace looplift::guards
