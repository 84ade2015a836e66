#include "normalize/ExtremeCells.h"

#include "ir/Intrinsic.h"

#include <algorithm>

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

bool compares(Expr expr, Expr held) {
  return anyOf(expr, [&](Expr part) {
    const bool orders = (part->op >= Op::Less && part->op <= Op::GreaterEqual) ||
                        part->op == Op::Min || part->op == Op::Max ||
                        calleeOf(part) == Intrinsic::Minimum ||
                        calleeOf(part) == Intrinsic::Maximum;
    return orders && mentions(part, held);
  });
}

class Finder {
public:
  ExprSet extreme;
  ExprSet others;

  /// `copies` are the variables that were loaded from a cell.
  void look(const Body &list, ExprMap copies, bool isChosen) {
    for (const Stmt &stmt : list) {
      const Expr value = stmt.value ? substitute(stmt.value, copies) : Expr();
      if (isStore(stmt)) {
        const bool chooses = value->op == Op::Select || value->op == Op::Min ||
                             value->op == Op::Max || value->op == Op::Call;
        (isChosen || (chooses && compares(value, stmt.target)) ? extreme : others)
            .insert(stmt.target);
      } else if (stmt.kind == Kind::Assign && value->op == Op::Load) {
        copies[stmt.target] = value;
      }
      const auto isHeld = [&](const Stmt &inner) {
        return inner.kind == Kind::Assign && compares(value, inner.target);
      };
      look(stmt.body, copies, stmt.kind == Kind::If && std::ranges::any_of(stmt.body, isHeld));
      look(stmt.otherwise, copies, false);
    }
  }
};

} // namespace

ExprSet findExtremeCells(const Body &body) {
  ExprSet cells;
  for (const Stmt &stmt : body) {
    if (!isLoop(stmt)) {
      cells.merge(findExtremeCells(stmt.body));
      cells.merge(findExtremeCells(stmt.otherwise));
      continue;
    }
    Finder finder;
    finder.look(stmt.body, {}, false);
    std::ranges::set_difference(finder.extreme, finder.others, std::inserter(cells, cells.end()));
  }
  return cells;
}

} // namespace looplift::normalize
