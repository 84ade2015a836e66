#include "ir/site/Verify.h"

#include "ir/Print.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace looplift::ir {
namespace {

using Kind = Stmt::Kind;

struct Fault : std::logic_error {
  using logic_error::logic_error;
};

void expect(bool holds, std::string_view fault, Expr culprit = {}) {
  if (!holds)
    throw Fault(culprit ? fmt::format("'{}' {}", describe(culprit), fault) : std::string(fault));
}

bool isWellTyped(const Stmt &stmt) {
  switch (stmt.kind) {
  case Kind::Declare:
    return isStorage(stmt.target);
  case Kind::Assign:
    return stmt.target->type == stmt.value->type;
  case Kind::If:
  case Kind::Require:
  case Kind::Visit:
    return stmt.value->type == Type::Bool;
  case Kind::For:
    return isInteger(stmt.target->type) && stmt.value->type == stmt.target->type &&
           stmt.limit->type == stmt.target->type && stmt.step != 0;
  case Kind::Reduce:
    return stmt.reduction.kind == Reduction::Kind::Fold
               ? isFloat(stmt.target->type) == isFloat(stmt.value->type)
               : stmt.target->type == stmt.value->type;
  case Kind::Loop:
  case Kind::Block:
  case Kind::Leave:
    return !stmt.target && !stmt.value;
  }
  return false;
}

/// A counter is known only within its loop.
void checkScopes(const Body &body, const ExprSet &counters, ExprSet &open) {
  for (const Stmt &stmt : body) {
    for (const Expr operand : operandsOf(stmt))
      explore(operand, [&](Expr part) {
        expect(!counters.contains(part) || open.contains(part), "is used outside its loop", part);
        expect(part->op != Op::Interval, "is an interval in a nest", part);
        return true;
      });
    if (stmt.kind == Kind::For)
      expect(open.insert(stmt.target).second, "counts two loops at once", stmt.target);
    checkScopes(stmt.body, counters, open);
    checkScopes(stmt.otherwise, counters, open);
    if (stmt.kind == Kind::For)
      open.erase(stmt.target);
  }
}

void checkStatements(const Body &body) {
  ExprSet counters;
  forEachStmt(body, [&](const Stmt &stmt) {
    expect(isWellTyped(stmt), "has the wrong type", stmt.target ? stmt.target : stmt.value);
    expect(stmt.kind == Kind::For || stmt.schedule == Schedule(), "only a For has a schedule");
    if (stmt.kind == Kind::For)
      counters.insert(stmt.target);
  });
  ExprSet open;
  checkScopes(body, counters, open);
  const Effects effects = effectsOf(body);
  expect(effects.left.empty(), "a nest leaves a block that is not its own");
  for (const Expr target : effects.reduced)
    expect(!effects.read.contains(target) && !effects.assigned.contains(target),
           "is reduced, and used otherwise too", target);
}

void checkAxes(const Nest &nest) {
  const Loops axes = axesOf(nest);
  for (int axis = 0; const Stmt *loop : axes)
    expect(loop->schedule.axis == axis++, "has no axis of its own", loop->target);
  const Loops loops = parallelLoopsOf(nest);
  for (std::size_t at = 1; at < loops.size(); ++at)
    expect(effectsOf(loops[at - 1]->body).assigned.contains(loops[at]->target),
           "is parallel beside another loop", loops[at]->target);
}

void expectKnown(Expr value, const ExprSet &known) {
  ExprSet used;
  addStorage(value, used);
  for (const Expr variable : used)
    expect(known.contains(variable), "is used before it is defined", variable);
}

void define(const std::vector<Definition> &definitions, ExprSet &known) {
  for (const auto &[variable, value, certain] : definitions) {
    expect(variable->type == value->type, "has the wrong type", variable);
    expectKnown(value, known);
    known.insert(variable);
  }
}

/// Adds the inspectors' slots to what is known, and gives the arrays that have a footprint.
std::set<Array> checkPremises(const Premises &premises, ExprSet &known) {
  std::set<Array> bounded;
  for (const Inspector &inspector : premises.inspectors) {
    for (const Interval &slot : inspector.slots)
      known.insert(slot.code());
    for (const Touch &touch : inspector.touches)
      bounded.insert(touch.array);
    forEachStmt(inspector.body, [&](const Stmt &stmt) {
      if (stmt.kind == Kind::Visit && !stmt.limit)
        bounded.insert(arrayOf(stmt.target));
    });
  }
  for (const Check &check : premises.checks)
    expect(check.holds->type == Type::Bool, "is no condition", check.holds);
  for (const Touch &touch : premises.touches)
    bounded.insert(touch.array);
  return bounded;
}

} // namespace

const Verifier::Seen &Verifier::look(const NestPtr &nest) {
  if (const auto known = seen.find(nest.get()); known != seen.end())
    return known->second;
  expect(!nest->body.empty(), "a nest is empty");
  checkStatements(nest->body);
  checkAxes(*nest);
  Seen facts{nest, parametersOf(nest->body)};
  addStorage(nest->guard, facts.parameters);
  for (const auto &[variable, entry] : nest->initial)
    addStorage(entry, facts.parameters);
  forEachStmt(nest->body, [&](const Stmt &stmt) {
    for (const Expr root : {stmt.target, stmt.value, stmt.limit})
      facts.hasAddresses |=
          root && anyOf(root, [](Expr part) { return part->op == Op::Load && !isCell(part); });
  });
  std::map<Array, const Buffer *> buffers;
  forEachCell(nest->body, [&](Expr cell) {
    const Buffer &buffer = bufferOf(cell);
    expect(buffers.try_emplace(buffer.array, &buffer).first->second == &buffer,
           "has other strides than the nest's other cells of its array", cell);
    expect(buffer.rows == buffer.array.tables.size() && cell[0]->operands.size() > buffer.rank(),
           "has the wrong rank", cell);
    facts.arrays.insert(buffer.array);
  });
  return seen[nest.get()] = std::move(facts);
}

void Verifier::check(const SiteIR &site) {
  ExprSet known;
  for (const Input &input : site.inputs)
    known.insert(input.variable);
  define(site.before, known);
  const std::set<Array> bounded = checkPremises(site.premises, known);
  known.insert(site.capacities.begin(), site.capacities.end());
  define(site.extents, known);
  for (const OwnerTable &table : site.ownerTables)
    known.insert(table.address);
  known.merge(site.lateValues());
  if (site.speculation.hasFailed)
    known.insert(site.speculation.hasFailed);
  for (const auto &[sum, place] : site.keptSums)
    known.insert(place);

  std::size_t scans = 0;
  for (const Launch &launch : site.launches)
    scans += site.scansAfter(launch).size();
  expect(scans == site.scans.size(), "a scan does not follow one launch");

  for (const Launch &launch : site.launches)
    for (const Box &box : launch.boxes)
      for (const NestPtr &nest : box.nests) {
        const Seen &facts = look(nest);
        for (const Expr parameter : facts.parameters)
          expect(known.contains(parameter), "is used before it is defined", parameter);
        expect(!facts.hasAddresses || site.arrays.empty(), "an address is no cell");
        for (const Array &array : facts.arrays) {
          const auto layout = site.arrays.find(array);
          // Threads have their code once all that they touch is bounded.
          expect(box.code.empty() || (layout != site.arrays.end() &&
                                      (bounded.contains(array) || !layout->second.extents.empty())),
                 "has no footprint", array.root);
        }
      }
}

std::optional<std::string> Verifier::findFault(const SiteIR &site) {
  try {
    check(site);
  } catch (const Fault &fault) {
    return fault.what();
  }
  return std::nullopt;
}

} // namespace looplift::ir
