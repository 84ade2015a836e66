#include "schedule/gpu/pipelines/Taps.h"

#include "analysis/Work.h"
#include "normalize/Normalize.h"

namespace looplift::gpu {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr std::int64_t MostTaps = 17;

} // namespace

bool unrollTaps(Body &body, int mostOperations) {
  Body result;
  for (Stmt &stmt : body) {
    if (stmt.kind == Kind::For) {
      const std::int64_t trips = asInteger(tripCount(stmt)).value_or(0);
      if (trips <= 0 || trips > MostTaps || !asInteger(stmt.value))
        return false;
      Body copies = normalize::unrolled(stmt);
      if (!unrollTaps(copies, mostOperations))
        return false;
      append(result, std::move(copies));
    } else if ((stmt.kind == Kind::Assign || stmt.kind == Kind::Declare || stmt.kind == Kind::If) &&
               (!stmt.target || stmt.target->op == Op::Variable || isStore(stmt)) &&
               unrollTaps(stmt.body, mostOperations) &&
               unrollTaps(stmt.otherwise, mostOperations)) {
      result.push_back(std::move(stmt));
    } else {
      return false;
    }
  }
  body = std::move(result);
  return analysis::operationsIn(body) <= mostOperations;
}

void writeOutSubscripts(Body &body, const ExprSet &kept) {
  std::map<Expr, int> assignments;
  forEachStmt(body,
              [&](const Stmt &stmt) { assignments[stmt.target] += stmt.kind == Kind::Assign; });
  const auto isPlain = [&](Expr value) {
    return !anyOf(value, [&](Expr part) { return part->op == Op::Load || assignments[part] > 0; });
  };
  ExprSet inSubscripts;
  forEachCell(body, [&](Expr cell) { addStorage(cell, inSubscripts); });
  for (std::size_t at = 0; at < body.size(); ++at)
    if (const Stmt stmt = body[at];
        stmt.kind == Kind::Assign && inSubscripts.contains(stmt.target) &&
        !kept.contains(stmt.target) && assignments[stmt.target] == 1 && isPlain(stmt.value)) {
      std::erase_if(body, [&](const Stmt &other) { return other.target == stmt.target; });
      substitute(body, {{stmt.target, stmt.value}});
      writeOutSubscripts(body, kept);
      return;
    }
}

} // namespace looplift::gpu
