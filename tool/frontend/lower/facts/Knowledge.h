// What all the lowerings of one program share. Each fact is worked out once, when first asked for.
//   models[2] = saturating;     a call through `models[m]` may run `saturating`
#pragma once

#include "frontend/lower/facts/Callables.h"
#include "frontend/lower/facts/Liveness.h"
#include "frontend/lower/facts/PassedTwice.h"
#include "frontend/lower/facts/Uses.h"
#include "frontend/lower/facts/WorkSpaces.h"
#include "frontend/lower/values/Slots.h"
#include "frontend/parse/CodeOptions.h"
#include "frontend/parse/Program.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>

#include <map>
#include <optional>

namespace looplift::frontend::lower {

class Knowledge {
public:
  Knowledge(const Program &program, WorkSpaces workSpaces)
      : program(program), uses(program), workSpaces(std::move(workSpaces)),
        callables(findCallables(program)) {}

  const Liveness &livenessIn(const clang::FunctionDecl *function);
  /// For a constant, or a table or a floating-point static that nothing writes.
  /// Each `user` has expressions of its own, as it has its own ir::Arena.
  const std::optional<Object> &constantValueOf(const clang::VarDecl *variable,
                                               const clang::FunctionDecl *user);
  /// The functions of this type whose address the user's code takes.
  llvm::ArrayRef<const clang::FunctionDecl *> addressTaken(clang::QualType type);

  const ParameterPairs &passedTwice();

  /// With those of its callers, into which the user's compiler may inline it.
  const FunctionOptions &optionsOf(const clang::FunctionDecl *function);
  /// Whether the user's code names `signgam`, which lgamma sets.
  bool usesSignOfGamma();
  /// Whether the program may set the processor to flush denormals, by its code or by a flag.
  bool mayFlush();

  /// The user's classes with virtual functions of their own, of which objects can be made.
  llvm::ArrayRef<const clang::CXXRecordDecl *> concreteClasses();

  const Program &program;
  UseAnalysis uses;
  const WorkSpaces workSpaces;
  const std::vector<Callable> callables;

private:
  bool keepsItsValue(const clang::VarDecl *variable);
  /// Looks through the whole program, once, for what it writes and whose address it takes.
  void scan();
  void scan(const clang::Stmt *root);
  void passRoundingToCallees(const clang::FunctionDecl *caller);
  void noteAddressTaken(const clang::FunctionDecl *function);

  std::map<const clang::FunctionDecl *, Liveness> liveness;
  std::map<std::pair<const clang::VarDecl *, const clang::FunctionDecl *>, std::optional<Object>>
      constants;
  llvm::SetVector<const clang::CXXRecordDecl *> classes;
  std::map<const clang::FunctionDecl *, FunctionOptions> options;
  std::optional<ParameterPairs> pairs;
  bool isScanned = false;
  bool namesSignOfGamma = false;
  bool setsMode = false;
  llvm::DenseSet<const clang::Decl *> written;
  llvm::StringMap<std::vector<const clang::FunctionDecl *>> addressesBySignature;
};

} // namespace looplift::frontend::lower
