// Which of a function's variables may be read, by name, before and after each of its statements.
//   for (i = 0; i < n; i++) ...;     i is dead here if the next nest starts with `i = 0`,
//   printf("%d", i);                 and live here
// Only a plain assignment to a whole variable kills it. Reads through pointers are Uses.h's matter.
#pragma once

#include <clang/AST/Decl.h>
#include <clang/AST/Stmt.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallBitVector.h>

namespace looplift::frontend::lower {

class Liveness {
public:
  explicit Liveness(const clang::FunctionDecl *function);

  [[nodiscard]] bool isLiveBefore(const clang::Stmt *statement,
                                  const clang::VarDecl *variable) const;
  [[nodiscard]] bool isLiveAfter(const clang::Stmt *statement,
                                 const clang::VarDecl *variable) const;

private:
  using Set = llvm::SmallBitVector;
  using ByStatement = llvm::DenseMap<const clang::Stmt *, Set>;
  /// What an expression or a declaration reads first, and what it always assigns.
  struct Summary {
    Set read;
    Set killed;
  };
  /// What is live where `break` and `continue` go.
  struct Jumps {
    Set broken;
    Set continued;
  };

  /// Each of these gives what is live before a statement from what is live after it.
  Set before(const clang::Stmt *statement, Set live, const Jumps &jumps);
  Set beforeAny(const clang::Stmt *statement, Set live, const Jumps &jumps);
  Set beforeLeaf(const clang::Stmt *leaf, Set live);
  Set beforeLoop(const clang::Stmt *loop, const Set &after);
  Set beforeSwitch(const clang::SwitchStmt *choice, const Set &after, const Jumps &jumps);

  [[nodiscard]] bool isIn(const ByStatement &sets, const clang::Stmt *statement,
                          const clang::VarDecl *variable) const;
  void summarize(const clang::Stmt *leaf, Summary &summary);
  Set mentionedIn(const clang::Stmt *root);
  unsigned indexOf(const clang::VarDecl *variable);
  /// Adds to what is known to be live at a label or the head of a loop.
  void widen(const clang::Stmt *point, const Set &live);

  llvm::DenseMap<const clang::VarDecl *, unsigned> indices;
  llvm::DenseMap<const clang::Stmt *, Summary> summaries;
  ByStatement liveAt; ///< At labels and the heads of loops.
  ByStatement liveBefore;
  ByStatement liveAfter;
  /// Read where control may arrive from anywhere: in a handler, or a statement expression's jump.
  Set alwaysLive;
  bool widened = false;
};

} // namespace looplift::frontend::lower
