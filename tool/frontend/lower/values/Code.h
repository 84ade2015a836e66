// The statements that a lowering has emitted so far, with the bodies that are still open.
//   y = a[i] + next(&seed);     the call's statements come first; the sum stays one expression
// Expressions are evaluated when their statement runs, so Code also logs reads and writes: operands
// whose order the language leaves open can then be checked for conflicts. Knows nothing of Clang.
#pragma once

#include "ir/Refusal.h"
#include "ir/Walk.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <deque>
#include <string>
#include <vector>

namespace looplift::frontend::lower {

class Code {
public:
  /// A logical clock that orders objects, scopes and loops by when they began.
  using Time = unsigned;
  /// What existed before the region: memory and the inputs.
  static constexpr Time beforeRegion = 0;

  /// Where an operand's statements and writes begin.
  struct Mark {
    std::size_t statement;
    std::size_t read;
    std::size_t write;
    Time time;
  };

  /// How one operand's writes meet what the others use.
  enum class Conflict : std::uint8_t { None, WithinCalls, OutsideCalls };

  Code();

  /// Ends the lowering, by throwing an ir::Refusal that points at `where`.
  [[noreturn]] void refuse(ir::Reason reason, std::string cause) const;

  void emit(ir::Stmt statement);
  void splice(ir::Body body);
  /// `born` is when the target's object began to exist.
  void assign(ir::Expr target, ir::Expr value, Time born);
  void noteRead(ir::Expr scalar) { reads.push_back({scalar, callDepth}); }
  void require(ir::Expr condition);
  void branch(ir::Expr condition, ir::Body then, ir::Body otherwise = {});
  /// The value as it is now, in a variable that never changes.
  ir::Expr snapshot(ir::Expr value, std::string name = {});
  /// Notes a variable that never changes, and so needs no snapshot.
  void freeze(ir::Expr variable) { frozen.insert(variable); }
  [[nodiscard]] bool isFrozen(ir::Expr value) const {
    return value->op == ir::Op::Constant || frozen.contains(value);
  }

  /// What `lower` emits, as a scope of its own.
  ir::Body scope(llvm::function_ref<void()> lower);
  /// What `lower` emits. Its objects belong to the enclosing scope.
  ir::Body part(llvm::function_ref<void()> lower);
  /// Emits a Loop. `lower` gets its label.
  void loop(unsigned endLine, llvm::function_ref<void(unsigned)> lower);
  /// Runs `lower` with each index below `count`: unrolled if there are few, else as a Loop.
  void repeat(ir::Expr count, llvm::function_ref<void(ir::Expr)> lower);

  Time tick() { return ++clock; }
  /// Declares storage in the scope that was current at `born`, ahead of any open statement.
  void declare(ir::Expr storage, Time born, ir::Expr initial = {});
  /// Whether no branch, loop or block has been opened, and not closed, since then.
  [[nodiscard]] bool isStraightSince(Time time) const;
  /// Whether a loop that began after `born` and before `used` is still open.
  [[nodiscard]] bool loopsBackTo(Time used, Time born) const;

  /// When the innermost open loop began.
  [[nodiscard]] Time startOfIteration() const;

  /// The variables and local arrays that the statements so far assign.
  [[nodiscard]] ir::ExprSet assigned() const;
  /// Whether the value seems to depend on cells of arrays.
  [[nodiscard]] bool followsData(ir::Expr value) const;

  Mark mark();
  /// Whether anything that existed at the mark has been written since.
  [[nodiscard]] bool wroteSince(Mark start) const;
  /// Whether the writes between `begin` and `end` touch what the other operands since `start` use:
  /// their statements, or the expressions `others`. Among the operands of a built-in operator, a
  /// store outside a call that another can see is undefined, and so does not count.
  [[nodiscard]] Conflict conflict(Mark start, Mark begin, Mark end, llvm::ArrayRef<ir::Expr> others,
                                  bool ofOperator) const;
  /// Spoils later marks.
  void insert(Mark at, ir::Body body);

  ir::Body finish();

  ir::Location where;
  /// How many calls are being inlined.
  unsigned callDepth = 0;

private:
  enum class Role : std::uint8_t { Part, Scope, Loop };
  struct Open {
    ir::Body body;
    Role role;
    Time began;
  };
  struct Read {
    ir::Expr scalar;
    unsigned callDepth;
  };
  struct Write {
    ir::Expr target;
    Time born;
    unsigned callDepth;
  };

  ir::Body open(Role role, llvm::function_ref<void()> lower);

  std::deque<Open> bodies;
  std::vector<Read> reads;
  std::vector<Write> writes;
  ir::ExprSet frozen;
  Time clock = beforeRegion;
  unsigned emitted = 0;
};

} // namespace looplift::frontend::lower
