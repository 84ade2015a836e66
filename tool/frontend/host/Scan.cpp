#include "frontend/host/Scan.h"

#include "frontend/host/Directives.h"
#include "frontend/host/Expressions.h"
#include "frontend/host/Statements.h"

using namespace clang;

namespace looplift::frontend {
namespace {

void scanGlobals(Registry &registry, Origins &origins) {
  registry.threadStartup = registry.addStartup("the initialisers of threads' variables");
  const std::size_t startup = registry.addStartup("static initialisers");
  for (const VarDecl *variable : registry.program.userGlobals())
    if (variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly)
      Expressions(registry, origins, variable->getASTContext(),
                  registry.functions[startsWithThread(variable) ? registry.threadStartup : startup])
          .declare(variable);
}

bool isGlobalDelete(const FunctionDecl *function) {
  const OverloadedOperatorKind kind = function->getOverloadedOperator();
  return (kind == OO_Delete || kind == OO_Array_Delete) &&
         function->isReplaceableGlobalAllocationFunction();
}

} // namespace

ir::HostProgram scanHost(Program &program, std::map<ir::Span, ir::SiteForm> operands) {
  Registry registry(program);
  registry.siteOperands = std::move(operands);
  Origins origins(registry);
  for (const FunctionDecl *function : program.userBodies())
    registry.bodyIndex(function);
  scanGlobals(registry, origins);
  for (std::size_t index = 0; index < registry.functions.size(); ++index)
    if (registry.functions[index].hasBody && !registry.functions[index].isStartup)
      scanBody(registry, origins, index);
  // Whichever copy of an inline function the linker keeps, a call to it is a call to that copy.
  for (const FunctionDecl *function : program.userBodies())
    registry.functions[registry.bodyIndex(function)].chosen = registry.calleeIndex(function);
  for (ir::HostFunction &function : registry.functions)
    registry.fragile.withholdFrom(function);
  registry.escapes.finish(registry.declarations, registry.functions);

  return {.files = program.userFiles(),
          .directives = directivesIn(program.userFiles()),
          .units = program.unitTexts(),
          .functions = {std::make_move_iterator(registry.functions.begin()),
                        std::make_move_iterator(registry.functions.end())},
          .variables = std::move(registry.variables),
          .puns = std::move(registry.puns),
          .erased = registry.erased,
          .sharesAddresses = registry.sharesAddresses,
          .hidesEscapes = registry.escapes.areHidden,
          .handedOut = registry.escapes.handedOut,
          .hasUnnamedHandlers = registry.hasUnnamedHandlers,
          .replacesDelete = llvm::any_of(program.userFunctions(), isGlobalDelete)};
}

} // namespace looplift::frontend
