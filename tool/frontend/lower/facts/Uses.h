// How a function uses its variables: which it changes, and whose address outlives the expression
// that takes it.
//   primitives(i, &u);     u is changed, but no pointer reaches it once `primitives` returns
//   probe = &u;            u is exposed
// Calls are followed into the bodies that are seen. Whatever is not understood counts as exposure.
#pragma once

#include "frontend/parse/Program.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <map>

namespace looplift::frontend::lower {

/// How far an address gets.
enum class Reach : std::uint8_t { Expression, Caller, Anywhere };

struct Uses {
  /// Variables that are used otherwise than by reading their value.
  llvm::DenseSet<const clang::ValueDecl *> changed;
  /// Of each variable's own address.
  llvm::DenseMap<const clang::ValueDecl *, Reach> address;
  /// Of what a pointer or a reference names. The null key stands for `this`.
  llvm::DenseMap<const clang::ValueDecl *, Reach> referent;
  /// The gotos to each label, and the expressions that take its address.
  llvm::DenseMap<const clang::LabelDecl *, unsigned> jumps;
  bool hasSwitch = false;
  /// It calls setjmp or has a computed goto, so its statements do not show its flow.
  bool hasHiddenFlow = false;

  [[nodiscard]] bool isExposed(const clang::VarDecl *variable) const;
};

class UseAnalysis {
public:
  explicit UseAnalysis(const Program &program) : program(program) {}

  /// Of a definition.
  const Uses &of(const clang::FunctionDecl *function);
  /// How far a call carries the address that it gets as an argument, or for none as `this`.
  Reach ofArgument(const clang::FunctionDecl *callee, std::optional<unsigned> argument);

private:
  const Program &program;
  std::map<const clang::FunctionDecl *, Uses> known;
  llvm::DenseSet<const clang::FunctionDecl *> inProgress;
};

} // namespace looplift::frontend::lower
