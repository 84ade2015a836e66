#include "frontend/host/Libraries.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace looplift::frontend {
namespace {

bool isNamed(const NamedDecl *declaration, std::initializer_list<StringRef> names) {
  return declaration && declaration->getIdentifier() &&
         llvm::is_contained(names, declaration->getName());
}

/// Of the C library, POSIX, OpenMP or MPI.
bool isInStandardHeader(const Decl *declaration) {
  namespace path = llvm::sys::path;
  const SourceManager &sources = declaration->getASTContext().getSourceManager();
  const StringRef file = sources.getFilename(sources.getExpansionLoc(declaration->getLocation()));
  // A serial stand-in for MPI has only some of its calls, and cannot describe a datatype.
  if (path::stem(file) == "mpi")
    return declaration->getASTContext().Idents.get("MPI_VERSION").hasMacroDefinition();
  return llvm::is_contained({"bits", "sys"}, path::filename(path::parent_path(file))) ||
         llvm::is_contained({"alloca",    "assert",  "complex", "ctype",  "dirent",    "errno",
                             "execinfo",  "fcntl",   "fenv",    "getopt", "libgen",    "malloc",
                             "math",      "mpio",    "omp",     "poll",   "mpi_proto", "pthread",
                             "sched",     "setjmp",  "signal",  "stdio",  "stdlib",    "string",
                             "semaphore", "strings", "threads", "time",   "ucontext",  "unistd",
                             "wchar"},
                            path::stem(file));
}

bool isInCxxLibrary(const Decl *declaration) {
  const NamespaceDecl *outermost = nullptr;
  for (const DeclContext *scope = declaration->getDeclContext(); scope; scope = scope->getParent())
    if (const auto *named = dyn_cast<NamespaceDecl>(scope))
      outermost = named;
  return isNamed(outermost, {"std", "__gnu_cxx", "__cxxabiv1"});
}

bool isHandlerField(const ValueDecl *field) {
  return isNamed(field, {"sa_handler", "sa_sigaction"});
}

} // namespace

ir::Library libraryOf(const NamedDecl *declaration, const Program &program) {
  const auto *function = dyn_cast<FunctionDecl>(declaration);
  if (function && function->getBuiltinID() != 0 && function->getIdentifier() &&
      function->getName().starts_with("__builtin_"))
    return ir::Library::Cxx;
  if (isInCxxLibrary(declaration))
    return program.isUserCode(declaration) ? ir::Library::Other : ir::Library::Cxx;
  if (function &&
      (function->getBuiltinID() != 0 || function->isReplaceableGlobalAllocationFunction()))
    return ir::Library::C;
  // In C++, <string.h> gives some of its functions two overloads and one symbol.
  const bool hasCSymbol =
      !function || function->isExternC() || function->getMostRecentDecl()->hasAttr<AsmLabelAttr>();
  return hasCSymbol && llvm::any_of(declaration->redecls(), isInStandardHeader) &&
                 !(function && function->hasBody() && program.isUserCode(function->getDefinition()))
             ? ir::Library::C
             : ir::Library::Other;
}

ir::HostArgument::Role roleOf(const FunctionDecl *function, unsigned parameter) {
  using enum ir::HostArgument::Role;
  // Any later number but a position may be a length, whatever its name.
  const bool mayHaveLength =
      parameter < function->getNumParams() && llvm::any_of(
                                                  function->parameters().drop_front(parameter + 1),
                                                  [](const ParmVarDecl *other) {
                                                    return other->getType()->isIntegerType() &&
                                                           !other->getType()->isEnumeralType() &&
                                                           !isNamed(other, {"__pos"});
                                                  });
  if (const FunctionDecl *pattern = function->getTemplateInstantiationPattern(false))
    function = pattern;
  const ArrayRef<ParmVarDecl *> parameters = function->parameters();
  if (parameter >= parameters.size() || !isInCxxLibrary(function))
    return Unknown;
  const auto isCount = [](const ParmVarDecl *other) { return isNamed(other, {"__n", "__count"}); };
  const ParmVarDecl *next = parameter + 1 < parameters.size() ? parameters[parameter + 1] : nullptr;
  if (isNamed(parameters[parameter], {"__first", "__first1", "__first2", "__beg"}) &&
      isNamed(next, {"__last", "__last1", "__last2", "__end"}))
    return FirstOfPair;
  if (isCount(next) || isNamed(next, {"__n2"}))
    return Counted;
  return parameters[parameter]->getType()->isPointerType() && !mayHaveLength &&
                 llvm::none_of(parameters, isCount)
             ? Terminated
             : Unknown;
}

bool givesRequest(const FunctionDecl *function) {
  const auto isRequest = [](QualType type) {
    for (const TypedefType *alias = nullptr; !type.isNull() && (alias = type->getAs<TypedefType>());
         type = alias->desugar())
      if (isNamed(alias->getDecl(), {"MPI_Request"}))
        return true;
    return false;
  };
  return isRequest(function->getReturnType()) ||
         llvm::any_of(function->parameters(), [&](const ParmVarDecl *parameter) {
           return isRequest(parameter->getType()->getPointeeType());
         });
}

const Expr *handlerIn(const Stmt *node) {
  if (const auto *call = dyn_cast<CallExpr>(node))
    return call->getNumArgs() == 2 &&
                   isNamed(call->getDirectCallee(), {"signal", "sigset", "ssignal", "bsd_signal",
                                                     "sysv_signal", "__sysv_signal"}) &&
                   call->getArg(1)->getType()->isFunctionPointerType()
               ? call->getArg(1)
               : nullptr;
  if (const auto *list = dyn_cast<InitListExpr>(node))
    return list->getNumInits() == 1 && isHandlerField(list->getInitializedFieldInUnion())
               ? list->getInit(0)
               : nullptr;
  const auto *store = dyn_cast<BinaryOperator>(node);
  const auto *member = store && store->isAssignmentOp()
                           ? dyn_cast<MemberExpr>(store->getLHS()->IgnoreParens())
                           : nullptr;
  return member && isHandlerField(member->getMemberDecl()) ? store->getRHS() : nullptr;
}

} // namespace looplift::frontend
