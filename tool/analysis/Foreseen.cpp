#include "analysis/Foreseen.h"

#include "ir/Liveness.h"

#include <algorithm>

namespace looplift::analysis {
namespace {

using namespace ir;

/// gcc unrolls no longer loop completely.
constexpr std::int64_t MostUnrolled = 16;
constexpr std::size_t MostValues = 64;

} // namespace

Foreseen::Foreseen(const SiteIR &site, const Body &code, const ExprMap &initial) {
  for (const Input &input : site.inputs)
    if (input.kind == Input::Kind::Scalar && input.variable->type != Type::Pointer)
      inputs.insert(input.variable);
  for (const Definition &definition : site.before)
    sources[definition.variable].push_back(definition.value);
  const Liveness liveness(code, {}, effectsOf(code).assigned);
  for (const auto &[variable, entry] : initial)
    if (liveness.atStart().contains(variable))
      sources[variable].push_back(entry);
  forEachStmt(code, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Kind::Assign && !isStore(stmt))
      sources[storageSetBy(stmt)].push_back(stmt.value);
    for (const Expr operand : operandsOf(stmt))
      noteEqualities(operand);
    if (stmt.kind != Stmt::Kind::For)
      return;
    const std::int64_t trips = asInteger(tripCount(stmt)).value_or(1);
    for (std::int64_t trip = 0; trip < (trips <= MostUnrolled ? trips : 1); ++trip)
      counts[stmt.target].push_back(
          binary(Op::Add, stmt.value, integer(stmt.target->type, trip * stmt.step)));
  });
  for (auto &[counter, values] : counts)
    values.insert(values.end(), equals[counter].begin(), equals[counter].end());
  noteStores(code);
}

void Foreseen::noteStores(const Body &code) {
  std::map<Expr, std::vector<Expr>> stored;
  std::map<Expr, std::vector<Expr>> loaded;
  forEachStmt(code, [&](const Stmt &stmt) {
    if (stmt.value)
      explore(stmt.value, [&](Expr part) {
        if (const auto earlier = stored.find(part); earlier != stored.end())
          loaded[part] = earlier->second;
        return true;
      });
    if (stmt.kind == Stmt::Kind::Assign && isStore(stmt))
      stored[stmt.target].push_back(stmt.value);
  });
  // Apart from all else, lest a cell that depends on itself hide the values of what lies between.
  std::map<Expr, Values> found;
  for (const auto &[cell, values] : loaded)
    found[cell] = unite(values);
  known.clear();
  cells = std::move(found);
}

void Foreseen::noteEqualities(Expr expr) {
  explore(expr, [&](Expr part) {
    if (part->op != Op::Equal && part->op != Op::NotEqual)
      return true;
    for (auto [side, other] : {std::pair(part[0], part[1]), std::pair(part[1], part[0])})
      // A number that equals 0.0 may still have either sign.
      if (other->op == Op::Constant && (!isFloat(other->type) || other->real != 0)) {
        // A narrow number is compared as a wider one.
        while (side->op == Op::Convert && isFloat(side->type) == isFloat(side[0]->type))
          side = side[0];
        equals[side].insert(convert(side->type, other));
      }
    return true;
  });
}

Foreseen::Values Foreseen::unite(const std::vector<Expr> &alternatives) {
  ExprSet all;
  for (const Expr alternative : alternatives) {
    Values some = openValuesOf(alternative);
    if (!some)
      return {};
    all.merge(*some);
  }
  return all.size() <= MostValues ? Values(all) : Values();
}

Foreseen::Values Foreseen::combine(Expr operation) {
  std::vector<Values> operands;
  for (const Expr operand : operation->operands) {
    operands.push_back(openValuesOf(operand));
    if (operands.back() && operands.back()->empty())
      return ExprSet();
  }
  std::vector<std::vector<Expr>> lists(1);
  for (const Values &operand : operands) {
    if (!operand || lists.size() * operand->size() > MostValues)
      return {};
    for (const std::vector<Expr> &list : std::exchange(lists, {}))
      for (const Expr value : *operand) {
        lists.push_back(list);
        lists.back().push_back(value);
      }
  }
  ExprSet all;
  for (std::vector<Expr> &list : lists)
    all.insert(withOperands(operation, std::move(list)));
  return all;
}

Foreseen::Values Foreseen::derive(Expr expr) {
  if (expr->op == Op::Load)
    return cells.contains(expr) ? cells.at(expr) : ExprSet();
  if (isStorage(expr))
    return unite(sources[expr]);
  if (expr->op == Op::Element && isStorage(expr[0]))
    return openValuesOf(expr[0]);
  if (expr->op == Op::Select)
    return unite({expr[1], expr[2]});
  if (expr->op == Op::Min || expr->op == Op::Max)
    return unite(expr->operands);
  // The compiler may make a branch of it.
  if (expr->op == Op::Convert && expr[0]->type == Type::Bool)
    return ExprSet{convert(expr->type, boolean(false)), convert(expr->type, boolean(true))};
  return combine(expr);
}

Foreseen::Values Foreseen::openValuesOf(Expr expr) {
  if (expr->type == Type::Pointer)
    return ExprSet();
  if (counts.contains(expr) || expr->op == Op::Constant ||
      (expr->op == Op::Array && !isStorage(expr)))
    return ExprSet{expr};
  // A variable that depends on itself finds nothing here.
  const auto [entry, isNew] = known.try_emplace(expr, ExprSet());
  if (!isNew)
    return entry->second;
  Values values = inputs.contains(expr) ? ExprSet{expr} : derive(expr);
  if (const auto tested = equals.find(expr); values && tested != equals.end())
    values->insert(tested->second.begin(), tested->second.end());
  return entry->second = std::move(values);
}

std::optional<ExprSet> Foreseen::valuesOf(Expr expr) {
  Values open = openValuesOf(expr);
  ExprSet closed;
  // Rounds are counted, since loops that share a counter may each start from the other's.
  for (std::size_t round = 0; open && !open->empty(); ++round) {
    if (round > MostValues || open->size() + closed.size() > MostValues)
      return {};
    for (const Expr value : std::exchange(*open, {})) {
      const auto counter = std::ranges::find_if(
          counts, [&](const auto &each) { return mentions(value, each.first); });
      const Values firsts = counter == counts.end() ? ExprSet() : unite(counter->second);
      if (!firsts)
        return {};
      if (counter == counts.end())
        closed.insert(value);
      for (const Expr first : *firsts)
        open->insert(substitute(value, {{counter->first, first}}));
    }
  }
  return open ? Values(closed) : Values();
}

} // namespace looplift::analysis
