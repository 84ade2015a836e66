// Expressions of the IR as C++. What a load is depends on where the code runs, so its user says.
#pragma once

#include "codegen/syntax/Names.h"
#include "ir/Polynomial.h"

#include <functional>

namespace looplift::codegen {

class Spelling {
public:
  enum class Side : std::uint8_t {
    /// Each operation is the program's own, at the time when the program does it.
    Program,
    /// The program may never do it, so no division or look-up may fault.
    Ahead,
    /// The same on the host, where libm's functions are the library's own.
    Host,
    /// In the user's text, which may be C and has none of the runtime's C++.
    Text,
  };

  Spelling(Names names, Side side) : names(std::move(names)), side(side) {}

  Code operator()(ir::Expr expr);
  /// The same, but an I64 may come in a narrower type, as suits a parameter that is 64 bits wide.
  Code widened(ir::Expr expr);
  Code widened(const ir::Polynomial &value) { return widened(value.toExpr()); }
  /// A definition for each constant table that has been spelled.
  Codes defineTables();

  Names names;
  Side side;
  std::function<Code(Spelling &, ir::Expr)> load;
  /// What stands for an Interval::ofCells().
  std::function<Code(Spelling &, ir::Expr)> lookOver;
  /// Expressions that are spelled as this code, whatever they are.
  std::map<ir::Expr, Code> bound;
  /// The least and the greatest value of some `int` variables.
  std::map<ir::Expr, std::pair<std::int64_t, std::int64_t>> limits;
  /// The variables and constant tables that have been spelled by their names.
  std::set<ir::Expr> spelled;

private:
  Code type(ir::Type type) const;
  Code constant(ir::Expr expr);
  Code operation(ir::Expr expr);
  Code intrinsic(ir::Expr expr);
  Code interval(ir::Expr code);
  Codes all(ir::Expr expr);
};

/// The type of an Interval's code, or of a list, as a declaration has it.
Code declaredTypeOf(ir::Expr code);

} // namespace looplift::codegen
