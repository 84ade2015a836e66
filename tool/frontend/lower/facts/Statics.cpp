#include "frontend/lower/facts/Statics.h"

#include "frontend/parse/Program.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ASTContext.h>
#include <fmt/format.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// Null unless another statement can follow it.
const Stmt *declarationOf(const VarDecl *variable, const Stmt *body) {
  const Stmt *found = nullptr;
  explore(body, [&](const Stmt *node) {
    if (isa<CompoundStmt>(node))
      for (const Stmt *child : node->children())
        if (const auto *group = dyn_cast<DeclStmt>(child);
            group != nullptr && llvm::is_contained(group->decls(), variable))
          found = group;
    return found == nullptr;
  });
  return found;
}

/// gcc ignores a section there.
bool isInTemplate(const VarDecl *variable) {
  for (const DeclContext *scope = variable->getDeclContext(); scope != nullptr;
       scope = scope->getParent())
    if (const auto *function = dyn_cast<FunctionDecl>(scope);
        function != nullptr && (function->isTemplateInstantiation() || function->isTemplated()))
      return true;
  return false;
}

} // namespace

std::optional<StaticExport> exportOfStatic(const Program &program, const VarDecl *variable) {
  const auto *function = dyn_cast_or_null<FunctionDecl>(variable->getParentFunctionOrMethod());
  if (!variable->isStaticLocal() || function == nullptr || !program.isUserCode(function) ||
      !variable->getType()->isArithmeticType() || variable->getTLSKind() != VarDecl::TLS_None ||
      variable->getIdentifier()->hadMacroDefinition() || isInTemplate(variable))
    return std::nullopt;
  const ASTContext &context = variable->getASTContext();
  const auto placeOf = [&](const VarDecl *each) {
    return program.locate(each->getASTContext(), each->getLocation());
  };
  const auto isTwin = [&](const VarDecl *other) {
    return other->isStaticLocal() && other->getName() == variable->getName() &&
           program.definitionOf(other) != program.definitionOf(variable) &&
           placeOf(other) == placeOf(variable);
  };
  const Stmt *declaration = declarationOf(variable, function->getBody());
  const std::optional<ir::Span> span =
      declaration != nullptr ? program.spanOfStatement(context, declaration) : std::nullopt;
  if (!span || llvm::any_of(program.userGlobals(), isTwin))
    return std::nullopt;
  const unsigned unit = program.unitOf(context);
  const std::string section =
      fmt::format("looplift_static_{}_{}", unit, variable->getLocation().getRawEncoding());
  const std::string address = "(void *)&" + variable->getNameAsString();
  return StaticExport{{unit, "__start_" + section, address},
                      *span,
                      fmt::format(" LOOPLIFT_EXPORT({}, {});", section, address)};
}

std::vector<StaticExport> staticsAmong(const Program &program, std::set<ir::Export> exports) {
  std::vector<StaticExport> found;
  for (const VarDecl *variable : program.userGlobals())
    if (auto own = exports.empty() ? std::nullopt : exportOfStatic(program, variable);
        own && exports.erase(own->exported) > 0)
      found.push_back(std::move(*own));
  return found;
}

} // namespace looplift::frontend::lower
