// Names the values that launch code uses more than once.
//   u.reads(Box{sweep(1, n), sweep(1, n)});  v.writes(Box{sweep(1, n), sweep(1, n)});
//   const Box box{sweep(1, n), sweep(1, n)};  u.reads(box);  v.writes(box);
// They load nothing and cannot fault, so each can be computed ahead of any condition.
#pragma once

#include "codegen/syntax/Spelling.h"

namespace looplift::codegen {

class SharedValues {
public:
  /// Notes one use. All must be noted before any is defined.
  void count(ir::Expr root);
  /// Adds a declaration for each shared value in the expression that has none yet, and binds it.
  void define(ir::Expr root, Spelling &spell, Codes &into) const;

private:
  std::map<ir::Expr, int> uses;
};

} // namespace looplift::codegen
