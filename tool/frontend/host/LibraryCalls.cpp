#include "frontend/host/LibraryCalls.h"

#include "frontend/host/Fragile.h"
#include "frontend/parse/Program.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

#include <map>
#include <set>

namespace looplift::frontend {
namespace {

using namespace clang;

constexpr char unknown = '?';

char byWidth(QualType type, const ASTContext &context, char narrow, char wide) {
  const std::uint64_t bits = type->isIncompleteType() ? 0 : context.getTypeSize(type);
  return bits == 32 ? narrow : (bits == 64 ? wide : unknown);
}

/// A struct of two reals, such as `std::complex`, is passed as C's complex type is.
QualType partOfComplex(QualType type) {
  if (const auto *complex = type->getAs<ComplexType>())
    return complex->getElementType();
  const RecordDecl *record = type->getAsRecordDecl();
  const auto *cxx = dyn_cast_or_null<CXXRecordDecl>(record);
  if (!record || record->isUnion() || !record->isCompleteDefinition() ||
      !record->canPassInRegisters() || (cxx && cxx->getNumBases() > 0))
    return {};
  const llvm::SmallVector<const FieldDecl *> fields(record->fields());
  if (fields.size() == 1 && fields[0]->getType()->isAnyComplexType())
    return partOfComplex(fields[0]->getType());
  return fields.size() == 2 && ASTContext::hasSameType(fields[0]->getType(), fields[1]->getType())
             ? fields[0]->getType()
             : QualType();
}

char letterOf(QualType type, const ASTContext &context) {
  if (type->isVoidType())
    return 'v';
  if (type->isPointerType() || type->isReferenceType()) {
    const QualType target = type->getPointeeType();
    const char integer = target->isIntegerType() ? byWidth(target, context, 'I', 'L') : unknown;
    return integer != unknown ? integer : 'p';
  }
  if (type->isIntegralOrEnumerationType())
    return byWidth(type, context, 'i', 'l');
  if (type->isRealFloatingType())
    return byWidth(type, context, 'f', 'd');
  const QualType part = partOfComplex(type);
  return !part.isNull() && part->isRealFloatingType() ? byWidth(part, context, 'c', 'z') : unknown;
}

class Finder {
public:
  Finder(const Program &program, llvm::function_ref<bool(std::string_view)> isWanted)
      : program(program), isWanted(isWanted) {}

  std::vector<ir::LibraryCall> run() {
    for (const FunctionDecl *function : program.userBodies())
      for (const Stmt *code : codeOf(function))
        search(code, *function, 0);
    for (const VarDecl *variable : program.userGlobals())
      if (variable->hasInit())
        search(variable->getInit(), *variable, 0);
    std::vector<ir::LibraryCall> calls;
    for (const ir::LibraryCall &call : llvm::make_second_range(found))
      if (!spoilt.contains(call.where))
        calls.push_back(call);
    return calls;
  }

private:
  void search(const Stmt *root, const NamedDecl &owner, unsigned loops) {
    explore(root, [&](const Stmt *node) {
      if (node != root && isLoop(node)) {
        search(node, owner, loops + 1);
        return false;
      }
      if (const auto *call = dyn_cast<CallExpr>(node))
        consider(*call, owner, loops);
      // A generic lambda's body is a template.
      return !isa<LambdaExpr>(node);
    });
  }

  void consider(const CallExpr &call, const NamedDecl &owner, unsigned loops) {
    const FunctionDecl *callee = call.getDirectCallee();
    if (!callee || !callee->getIdentifier() || !isWanted(callee->getName()))
      return;
    const ASTContext &context = owner.getASTContext();
    ir::LibraryCall added{.name = callee->getName().str(),
                          .where = program.locate(context, call.getExprLoc()),
                          .function = owner.getQualifiedNameAsString(),
                          .types = {letterOf(call.getCallReturnType(context), context)},
                          .loops = loops};
    // Without a prototype, the arguments' own types count.
    const auto *prototype = callee->getType()->getAs<FunctionProtoType>();
    for (const auto [index, argument] : llvm::enumerate(call.arguments()))
      added.types +=
          letterOf(prototype && index < prototype->getNumParams() ? prototype->getParamType(index)
                                                                  : argument->getType(),
                   context);
    const auto *name = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
    const std::optional<ir::Span> span = name ? textOf(name, program, context) : std::nullopt;
    // The relay takes the function's type, so the text must declare it.
    if (span && !name->hadMultipleCandidates() && !callee->isImplicit() && !callee->isVariadic() &&
        !callee->isWeak() && !program.definitionOf(callee) &&
        program.linkageName(callee) == added.name &&
        llvm::none_of(call.arguments(), llvm::IsaPred<CXXDefaultArgExpr>)) {
      added.callee = *span;
      const ir::LibraryCall &first = found.try_emplace(*span, added).first->second;
      if (first.name == added.name && first.types == added.types && first.where == added.where)
        return;
      spoilt.insert(first.where);
    }
    spoilt.insert(added.where);
  }

  const Program &program;
  llvm::function_ref<bool(std::string_view)> isWanted;
  /// Instantiations, and the units that include a header, share their text.
  std::map<ir::Span, ir::LibraryCall> found;
  /// Calls are known by their place, which those of one macro share.
  std::set<ir::Location> spoilt;
};

} // namespace

std::vector<ir::LibraryCall> findLibraryCalls(const Program &program,
                                              llvm::function_ref<bool(std::string_view)> isWanted) {
  return Finder(program, isWanted).run();
}

} // namespace looplift::frontend
