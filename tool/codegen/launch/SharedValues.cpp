#include "codegen/launch/SharedValues.h"

#include "ir/Interval.h"
#include "ir/Walk.h"

namespace looplift::codegen {
namespace {

using namespace ir;

/// In nodes. Anything shorter reads better than a name.
constexpr int ShortInterval = 3;
constexpr int ShortNumber = 12;

/// Counted no further than the limit. What has a name is one node.
int lengthOf(Expr expr, const Spelling &spell, int limit) {
  int length = 1;
  if (!spell.bound.contains(expr) && expr->op != Op::Array)
    for (const Expr operand : expr->operands)
      length += length < limit ? lengthOf(operand, spell, limit - length) : 0;
  return length;
}

/// Empty if it is not to have one.
std::string nameFor(Expr value, const Spelling &spell) {
  const std::optional<IntervalOp> op = intervalOpOf(value);
  const int shortest = op ? ShortInterval : ShortNumber;
  if (op == IntervalOp::Offset || value->op == Op::Array ||
      lengthOf(value, spell, shortest) < shortest)
    return "";
  if (op == IntervalOp::Box || op == IntervalOp::Strides || op == IntervalOp::Offsets)
    return op == IntervalOp::Box ? "box" : (op == IntervalOp::Strides ? "strides" : "offsets");
  if (value->type == Type::Range || value->type == Type::Bool)
    return value->type == Type::Range ? "range" : "holds";
  return op || isFloat(value->type) ? "count" : "value";
}

} // namespace

void SharedValues::count(Expr root) {
  if (uses[root]++ == 0 && root->op != Op::Array)
    for (const Expr operand : ExprSet(root->operands.begin(), root->operands.end()))
      count(operand);
}

void SharedValues::define(Expr root, Spelling &spell, Codes &into) const {
  if (spell.bound.contains(root) || root->op == Op::Array)
    return;
  for (const Expr operand : root->operands)
    define(operand, spell, into);
  const auto found = uses.find(root);
  const std::string wanted = found != uses.end() && found->second > 1 ? nameFor(root, spell) : "";
  if (wanted.empty())
    return;
  const Code value = spell(root);
  const Code name = spell.names.fresh(wanted);
  const Code type = constant(declaredTypeOf(root));
  into.push_back(
      value.form() == Form::Braces
          ? declaration(type, braces({value.parts().begin() + 1, value.parts().end()}, name))
          : declaration(type, name, value));
  spell.bound[root] = name;
}

} // namespace looplift::codegen
