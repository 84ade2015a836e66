#include "normalize/Normalize.h"

#include "ir/Address.h"
#include "normalize/Passes.h"

namespace looplift::normalize {
namespace {

/// Each round may uncover one more level of counted loops. Stopping early is safe.
constexpr int MostRounds = 12;

/// The operands of the last subscript of each number that is loaded or stored. The members of one
/// struct count as one cell.
std::set<std::vector<ir::Expr>> cellsIn(const ir::Body &body) {
  std::set<std::vector<ir::Expr>> cells;
  const auto note = [&](ir::Expr part) {
    if (part->op == ir::Op::Load && part->type != ir::Type::Pointer && ir::hasSubscript(part[0])) {
      ir::Expr address = part[0];
      while (address->op != ir::Op::Index)
        address = address[0];
      cells.insert(address->operands);
    }
    return true;
  };
  ir::forEachStmt(body, [&](const ir::Stmt &stmt) {
    if (ir::isStore(stmt))
      note(stmt.target);
    for (const ir::Expr operand : ir::operandsOf(stmt))
      ir::explore(operand, note);
  });
  return cells;
}

void simplify(ir::Region &region, const ir::ExprSet &live) {
  ir::Body &body = region.body;
  restructure(body);
  propagate(body);
  const std::size_t cells = cellsIn(body).size();
  removeDeadCode(body, live);
  region.omitsLoads = region.omitsLoads || cellsIn(body).size() < cells;
  inlineTemporaries(body, live);
}

} // namespace

bool mayFault(ir::Expr expr) {
  return ir::anyOf(expr, [](ir::Expr part) {
    return part->op == ir::Op::Load || part->op == ir::Op::Element || part->op == ir::Op::Divide ||
           part->op == ir::Op::Remainder;
  });
}

void normalize(ir::Region &region) {
  const ir::ExprSet live = ir::liveInputs(region);
  ir::Body &body = region.body;
  simplify(region, live);
  for (int round = 0; round < MostRounds; ++round) {
    const ir::Body before = body;
    countLoops(body);
    unrollShortLoops(body);
    simplify(region, live);
    sinkFinalValues(body);
    if (body == before)
      break;
  }
}

} // namespace looplift::normalize
