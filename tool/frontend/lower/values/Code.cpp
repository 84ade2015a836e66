#include "frontend/lower/values/Code.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

namespace looplift::frontend::lower {

using ir::Expr;
using ir::Op;

namespace {

constexpr unsigned maxStatements = 200'000;
constexpr long maxLoopDepth = 16;
constexpr std::int64_t maxUnrolled = 16;

bool mayAlias(ir::Type a, ir::Type b) {
  const auto kind = [](ir::Type type) {
    return std::tuple(ir::sizeOf(type), ir::isFloat(type), ir::isInteger(type));
  };
  return ir::sizeOf(a) == 1 || ir::sizeOf(b) == 1 || kind(a) == kind(b);
}

/// Whether evaluating `expr` may read what an assignment to `target` changes.
bool mayRead(Expr expr, Expr target) {
  if (target->op != Op::Load)
    return ir::mentions(expr, target->op == Op::Element ? target[0] : target);
  return ir::anyOf(
      expr, [&](Expr part) { return part->op == Op::Load && mayAlias(part->type, target->type); });
}

bool mayTouch(const ir::Stmt &statement, Expr target) {
  bool touches = false;
  ir::forEachStmt(statement, [&](const ir::Stmt &inner) {
    touches = touches || (inner.value && mayRead(inner.value, target)) ||
              (inner.target && mayRead(inner.target, target));
  });
  return touches;
}

} // namespace

Code::Code() { bodies.push_back({{}, Role::Scope, beforeRegion}); }

void Code::refuse(ir::Reason reason, std::string cause) const {
  throw ir::Refusal{reason, where, std::move(cause)};
}

void Code::emit(ir::Stmt statement) {
  if (++emitted > maxStatements)
    refuse(ir::Reason::Limit, "it is too long once its calls are inlined");
  bodies.back().body.push_back(std::move(statement));
}

void Code::splice(ir::Body body) { ir::append(bodies.back().body, std::move(body)); }

void Code::assign(Expr target, Expr value, Time born) {
  if (target->type != value->type)
    refuse(ir::Reason::UnsupportedType, "a value is used as another type than its own");
  writes.push_back({target, born, callDepth});
  emit(ir::assign(target, value, where));
}

void Code::require(Expr condition) {
  if (condition != ir::boolean(true))
    emit(ir::require(condition, where));
}

void Code::branch(Expr condition, ir::Body then, ir::Body otherwise) {
  if (const auto known = ir::asInteger(condition))
    splice(std::move(*known != 0 ? then : otherwise));
  else if (!then.empty() || !otherwise.empty())
    emit(ir::branch(condition, std::move(then), std::move(otherwise), where));
}

Expr Code::snapshot(Expr value, std::string name) {
  if (isFrozen(value))
    return value;
  const Expr copy = ir::variable(std::move(name), value->type);
  emit(ir::declare(copy, where));
  emit(ir::assign(copy, value, where));
  freeze(copy);
  return copy;
}

ir::Body Code::open(Role role, llvm::function_ref<void()> lower) {
  bodies.push_back({{}, role, tick()});
  const llvm::scope_exit close([this, outer = where] {
    bodies.pop_back();
    where = outer;
  });
  lower();
  return std::move(bodies.back().body);
}

ir::Body Code::scope(llvm::function_ref<void()> lower) { return open(Role::Scope, lower); }
ir::Body Code::part(llvm::function_ref<void()> lower) { return open(Role::Part, lower); }

void Code::loop(unsigned endLine, llvm::function_ref<void(unsigned)> lower) {
  if (llvm::count_if(bodies, [](const Open &o) { return o.role == Role::Loop; }) >= maxLoopDepth)
    refuse(ir::Reason::Limit, "its loops are nested too deeply");
  const unsigned label = ir::newLabel();
  ir::Body body = open(Role::Loop, [&] { lower(label); });
  emit(ir::loop(label, std::move(body), where, std::max(endLine, where.line)));
}

void Code::repeat(Expr count, llvm::function_ref<void(Expr)> lower) {
  const auto number = [](std::int64_t value) { return ir::integer(ir::Type::I64, value); };
  if (const auto known = ir::asInteger(count); known && *known <= maxUnrolled) {
    for (std::int64_t index = 0; index < *known; ++index)
      lower(number(index));
    return;
  }
  const Expr limit = snapshot(ir::convert(ir::Type::I64, count));
  const Expr counter = ir::variable("i", ir::Type::I64);
  emit(ir::declare(counter, where));
  emit(ir::assign(counter, number(0), where));
  loop(where.line, [&](unsigned label) {
    branch(ir::binary(Op::GreaterEqual, counter, limit), {ir::leave(label, where)});
    lower(counter);
    emit(ir::assign(counter, ir::binary(Op::Add, counter, number(1)), where));
  });
}

void Code::declare(Expr storage, Time born, Expr initial) {
  Open &home = *llvm::find_if(llvm::reverse(bodies), [&](const Open &candidate) {
    return candidate.role != Role::Part && candidate.began <= born;
  });
  home.body.push_back(ir::declare(storage, where));
  if (initial)
    home.body.push_back(ir::assign(storage, initial, where));
}

bool Code::isStraightSince(Time time) const {
  return bodies.back().role != Role::Part && bodies.back().began <= time;
}

bool Code::loopsBackTo(Time used, Time born) const {
  return llvm::any_of(bodies, [&](const Open &candidate) {
    return candidate.role == Role::Loop && candidate.began > born && candidate.began <= used;
  });
}

Code::Time Code::startOfIteration() const {
  const auto loop = llvm::find_if(llvm::reverse(bodies),
                                  [](const Open &each) { return each.role == Role::Loop; });
  return loop == bodies.rend() ? beforeRegion : loop->began;
}

ir::ExprSet Code::assigned() const {
  ir::ExprSet all;
  for (const Open &each : bodies)
    all.merge(ir::effectsOf(each.body).assigned);
  return all;
}

bool Code::followsData(Expr value) const {
  const ir::ExprSet moving = assigned();
  ir::ExprSet found;
  const auto isData = [&](Expr part) {
    return found.contains(part) || (part->op == Op::Load && ir::mentionsAny(part, moving));
  };
  for (const Open &each : bodies)
    ir::forEachStmt(each.body, [&](const ir::Stmt &statement) {
      if (statement.value && ir::anyOf(statement.value, isData))
        found.merge(ir::effectsOf(statement).assigned);
    });
  return ir::anyOf(value, isData);
}

Code::Mark Code::mark() { return {bodies.back().body.size(), reads.size(), writes.size(), tick()}; }

bool Code::wroteSince(Mark start) const {
  return llvm::any_of(llvm::drop_begin(writes, start.write),
                      [&](const Write &write) { return write.born < start.time; });
}

Code::Conflict Code::conflict(Mark start, Mark begin, Mark end, llvm::ArrayRef<Expr> others,
                              bool ofOperator) const {
  const auto anyOther = [&](const auto &log, std::size_t Mark::*position, auto test) {
    return std::any_of(log.begin() + start.*position, log.begin() + begin.*position, test) ||
           std::any_of(log.begin() + end.*position, log.end(), test);
  };
  Conflict found = Conflict::None;
  for (const Write &write : llvm::ArrayRef(writes).slice(begin.write, end.write - begin.write)) {
    const bool isOutsideCalls = write.callDepth == callDepth;
    if (write.born >= start.time || (ofOperator && isOutsideCalls && write.target->op == Op::Load))
      continue;
    const auto sees = [&](Expr other) { return mayRead(other, write.target); };
    if (llvm::none_of(others, sees) &&
        !anyOther(reads, &Mark::read, [&](const Read &other) { return sees(other.scalar); }) &&
        !anyOther(bodies.back().body, &Mark::statement,
                  [&](const ir::Stmt &other) { return mayTouch(other, write.target); }))
      continue;
    if (isOutsideCalls || anyOther(reads, &Mark::read, [&](const Read &other) {
          return other.callDepth == callDepth && sees(other.scalar);
        }))
      return Conflict::OutsideCalls;
    found = Conflict::WithinCalls;
  }
  return found;
}

void Code::insert(Mark at, ir::Body body) {
  ir::Body &open = bodies.back().body;
  open.insert(open.begin() + at.statement, body.begin(), body.end());
}

ir::Body Code::finish() { return std::move(bodies.front().body); }

} // namespace looplift::frontend::lower
