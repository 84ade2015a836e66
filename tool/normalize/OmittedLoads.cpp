// Notices a step that leaves out a load, which the user's text still makes on the host.
//   int unused = 100 / counts[i];        a stale zero would stop the program
#include "ir/Address.h"
#include "normalize/Passes.h"

#include <algorithm>

namespace looplift::normalize {
namespace {

using namespace ir;

/// What must hold for an access to happen, outermost first.
using Conditions = std::vector<std::pair<Expr, bool>>;
/// By the operands of the last subscript, so that the members of one struct count as one cell.
using Cells = std::map<std::vector<Expr>, std::set<Conditions>>;

void addCell(Expr access, const Conditions &conditions, Cells &cells) {
  if (access->op != Op::Load || access->type == Type::Pointer || !hasSubscript(access[0]))
    return;
  Expr address = access[0];
  while (address->op != Op::Index)
    address = address[0];
  cells[address->operands].insert(conditions);
}

void addCells(const Body &body, const Conditions &conditions, Cells &cells) {
  for (const Stmt &stmt : body) {
    if (isStore(stmt))
      addCell(stmt.target, conditions, cells);
    for (const Expr operand : operandsOf(stmt))
      explore(operand, [&](Expr part) {
        addCell(part, conditions, cells);
        return true;
      });
    if (stmt.kind != Stmt::Kind::If) {
      addCells(stmt.body, conditions, cells);
      continue;
    }
    Conditions inner = conditions;
    inner.emplace_back(stmt.value, true);
    addCells(stmt.body, inner, cells);
    inner.back().second = false;
    addCells(stmt.otherwise, inner, cells);
  }
}

Cells cellsOf(const Body &body) {
  Cells cells;
  addCells(body, {}, cells);
  return cells;
}

bool implies(const Conditions &more, const Conditions &fewer) {
  return std::ranges::mismatch(fewer, more).in1 == fewer.end();
}

} // namespace

void noteOmittedLoads(Region &region, llvm::function_ref<void()> step) {
  const Cells before = cellsOf(region.body);
  step();
  Cells after = cellsOf(region.body);
  for (const auto &[cell, ways] : before)
    for (const Conditions &way : ways)
      region.omitsLoads =
          region.omitsLoads || std::ranges::none_of(after[cell], [&](const Conditions &kept) {
            return implies(way, kept);
          });
}

} // namespace looplift::normalize
