#include "schedule/gpu/pipelines/Branches.h"

namespace looplift::gpu {
namespace {

using namespace ir;

class Flattener {
public:
  explicit Flattener(ExprSet assigned) : assigned(std::move(assigned)) {}

  void add(const Body &body, Expr when) {
    for (const Stmt &stmt : body) {
      if (stmt.kind == Stmt::Kind::If) {
        const Expr test = named(eager(stmt.value));
        add(stmt.body, named(binary(Op::And, when, test)));
        if (!stmt.otherwise.empty())
          add(stmt.otherwise, named(binary(Op::And, when, unary(Op::Not, test))));
      } else if (stmt.kind == Stmt::Kind::Assign) {
        const Expr value = eager(stmt.value);
        // One that has no value yet may as well have this one.
        const bool keeps = when != boolean(true) && assigned.contains(stmt.target);
        const Expr chosen = keeps ? select(when, named(value), stmt.target) : value;
        result.push_back(assign(stmt.target, chosen, stmt.where));
        assigned.insert(stmt.target);
      }
    }
  }

  Body result;

private:
  Expr named(Expr value) {
    return value->op == Op::Constant
               ? value
               : result.emplace_back(assign(variable("", value->type), value)).target;
  }

  /// With what only a condition would have had evaluated in variables.
  Expr eager(Expr value) {
    return rewrite(value, [&](Expr part) -> Expr {
      if (part->op != Op::Select && part->op != Op::And && part->op != Op::Or)
        return {};
      std::vector<Expr> operands;
      for (const Expr operand : part->operands)
        operands.push_back(operands.empty() ? eager(operand) : named(eager(operand)));
      return withOperands(part, operands);
    });
  }

  ExprSet assigned;
};

} // namespace

Body withoutBranches(const Body &body, const ExprSet &assigned) {
  Flattener flattener(assigned);
  flattener.add(body, boolean(true));
  return std::move(flattener.result);
}

} // namespace looplift::gpu
