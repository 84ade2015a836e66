// Runs one iteration of a loop symbolically.
//   if (wet[i]) out[k++] = 0; else out[k++] = 1;      k ends as k + 1
#pragma once

#include "ir/Address.h"
#include "ir/Polynomial.h"
#include "ir/Walk.h"

namespace looplift::normalize {

class Iteration {
public:
  /// `changing` are the variables that are assigned anywhere in the region.
  Iteration(const ir::Stmt &loop, const ir::ExprSet &changing)
      : assigned(effectsOf(loop).assigned), stores(loop, changing) {}

  /// Takes the next statement of the loop's body.
  void run(const ir::Stmt &stmt) { run(stmt, current); }
  /// What the variables hold by now, in terms of their values at the start. An unknown value is a
  /// new variable, which is not invariant.
  [[nodiscard]] const ir::ExprMap &values() const { return current; }
  /// What has been added to an integer by now, modulo its size, or in bytes to a pointer.
  [[nodiscard]] ir::Polynomial changeOf(ir::Expr variable) const;
  [[nodiscard]] bool isInvariant(ir::Expr expr) const {
    return !mentionsAny(expr, assigned) && !stores.disturb(expr);
  }

private:
  void run(const ir::Stmt &stmt, ir::ExprMap &known);
  ir::Expr unknown(ir::Type type) { return *assigned.insert(variable("", type)).first; }

  ir::ExprSet assigned;
  ir::Stores stores;
  ir::ExprMap current;
};

} // namespace looplift::normalize
