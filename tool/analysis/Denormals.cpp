#include "analysis/Denormals.h"

#include "analysis/Foreseen.h"
#include "ir/Intrinsic.h"
#include "ir/Liveness.h"
#include "ir/LoopLimit.h"

#include <llvm/ADT/STLExtras.h>

#include <cfloat>
#include <cmath>

namespace looplift::analysis {
namespace {

using namespace ir;

constexpr Modes OperandModes = OnlyOperands | ResultsAndOperands;

void add(Cases &to, const Cases &more, Modes within = AllModes) {
  for (const auto &[condition, modes] : more)
    if ((modes & within) != 0 && condition != boolean(false))
      to[condition] |= modes & within;
}

/// What a number may be.
struct Facts {
  Modes denormal = 0;
  /// A float that may be a denormal, as a double.
  Modes widened = 0;
  bool negative = false;
  Cases doubts;

  [[nodiscard]] Modes denormalOnHost() const {
    Modes modes = denormal;
    for (const auto &[condition, some] : doubts)
      modes |= some;
    return modes;
  }
  Facts &operator|=(const Facts &other) {
    denormal |= other.denormal;
    widened |= other.widened;
    negative = negative || other.negative;
    add(doubts, other.doubts);
    return *this;
  }
  bool operator==(const Facts &) const = default;
};

bool isTiny(double value, Type type) {
  return value != 0 && std::abs(value) < (type == Type::F32 ? FLT_MIN : DBL_MIN);
}

Expr unconverted(Expr number) {
  return number->op == Op::Convert && isFloat(number[0]->type) ? unconverted(number[0]) : number;
}

/// A float, or the product of two, as a double: sums of those have no bits near a double's limit.
bool isCoarse(Expr term) {
  const auto isWidened = [](Expr part) { return part->op == Op::Convert; };
  return term->type == Type::F64 &&
         (isWidened(term) || (term->op == Op::Negate && isCoarse(term[0])) ||
          (term->op == Op::Multiply && llvm::all_of(term->operands, isWidened)));
}

class Tracer {
public:
  Tracer(const Nest &nest, const SiteIR &site)
      : nest(nest), foreseen(site, nest.body, nest.initial) {
    const Effects effects = effectsOf(nest.body);
    ExprSet entering = Liveness(nest.body, {}).atStart();
    entering.insert(effects.reduced.begin(), effects.reduced.end());
    ExprSet parameters = parametersOf(nest.body);
    for (const Expr parameter : parameters)
      variables[parameter].negative = true;
    for (const auto &[variable, entry] : nest.initial)
      if (entering.contains(variable)) {
        parameters.insert(entry);
        variables[variable].negative = true;
      }
    for (const Expr parameter : parameters)
      if (isFloat(parameter->type) && parameter->op != Op::Array)
        refuseIf(call(Intrinsic::IsDenormal, Type::Bool, {parameter}));

    std::map<Expr, int> assignments;
    forEachStmt(nest.body, [&](const Stmt &stmt) {
      assignments[stmt.target] += stmt.kind == Stmt::Kind::Assign ? 1 : 0;
    });
    forEachStmt(nest.body, [&](const Stmt &stmt) {
      if (stmt.kind == Stmt::Kind::Assign && stmt.target->op == Op::Variable &&
          assignments[stmt.target] == 1 && !mentions(stmt.value, stmt.target))
        defined[stmt.target] = substitute(stmt.value, defined);
    });
  }

  Cases run() {
    for (std::map<Expr, Facts> before; before != variables || traced.empty();) {
      before = variables;
      traced = {{Expr(), {}}};
      trace(nest.body, {});
    }
    return uncertain;
  }

private:
  void refuseIf(Expr condition, Modes modes = AllModes) { add(uncertain, {{condition, modes}}); }
  void refuse(Modes modes = AllModes) { refuseIf(boolean(true), modes); }

  /// Its bits count.
  Facts exposed(Expr number) {
    Facts facts = factsOf(number);
    add(uncertain, facts.doubts);
    return facts;
  }

  /// It is an operand of arithmetic.
  Facts taken(Expr number) {
    Facts facts = factsOf(number);
    add(uncertain, facts.doubts, OnlyResults);
    return facts;
  }

  /// `test` is that of the If whose arm this is, or null.
  void trace(const Body &body, Expr test) {
    for (const Stmt &stmt : body) {
      for (const Expr operand : operandsOf(stmt))
        factsOf(operand);
      if (stmt.kind == Stmt::Kind::Assign && isFloat(stmt.target->type))
        traceAssignment(stmt, test);
      if (stmt.kind == Stmt::Kind::Reduce && isFloat(stmt.value->type))
        traceReduce(stmt);
      const Expr own = stmt.kind == Stmt::Kind::If ? stmt.value : test;
      trace(stmt.body, own);
      trace(stmt.otherwise, own);
    }
  }

  void traceAssignment(const Stmt &stmt, Expr test) {
    Facts facts = factsOf(stmt.value);
    if (test)
      doubtChoice(test, stmt.value, facts);
    if (!isStore(stmt)) {
      variables[storageSetBy(stmt)] |= facts;
      return;
    }
    add(uncertain, facts.doubts);
    variables[memory].widened |= facts.widened;
  }

  void traceReduce(const Stmt &stmt) {
    const Reduction &how = stmt.reduction;
    if (how.kind == Reduction::Kind::Last) {
      exposed(stmt.value);
      return;
    }
    const Facts term = taken(stmt.value);
    const auto entry = nest.initial.find(stmt.target);
    // It is a scatter, whose additions are the runtime's.
    if (entry == nest.initial.end()) {
      refuse();
      return;
    }
    const Expr startsBelowZero =
        unary(Op::Not, binary(Op::GreaterEqual, entry->second, zero(entry->second->type)));
    if (how.kind == Reduction::Kind::Extremum) {
      // A denormal that counts as 0 never exceeds a number that is at least 0.
      const bool rises = how.op == Op::Greater && how.nan != Reduction::NaN::Restarts;
      refuseIf(rises ? startsBelowZero : boolean(true), term.denormalOnHost() & OperandModes);
    } else if (isOrderedSum(stmt) && (stmt.target->type != Type::F64 || !isCoarse(stmt.value))) {
      // The runtime's additions keep denormals, so no partial sum may be one.
      refuseIf(term.negative || stmt.value->type != stmt.target->type ? boolean(true)
                                                                      : startsBelowZero);
      refuse(term.denormal & OnlyResults);
    }
  }

  /// A choice of one side of a comparison may become a minimum or a maximum.
  void doubtChoice(Expr test, Expr chosen, Facts &facts) {
    const auto plain = [&](Expr number) {
      number = unconverted(substitute(number, defined));
      return number->op == Op::Constant ? real(Type::F64, std::abs(number->real)) : number;
    };
    explore(substitute(test, defined), [&](Expr part) {
      if (part->op >= Op::Less && part->op <= Op::GreaterEqual && isFloat(part[0]->type) &&
          (plain(part[0]) == plain(chosen) || plain(part[1]) == plain(chosen)))
        for (const Expr side : part->operands)
          add(facts.doubts, {{boolean(true), factsOf(unconverted(side)).denormalOnHost()}},
              OperandModes);
      return true;
    });
  }

  /// The compiler leaves the operation out if it finds that `other` is `neutral`.
  void doubtIfNeutral(const Facts &kept, Expr other, double neutral, Facts &result) {
    const Type bits = other->type == Type::F32 ? Type::U32 : Type::U64;
    const auto isNeutral = [&](Expr value) {
      if (value->op == Op::Constant)
        return boolean(neutral == 1 ? std::abs(value->real) == 1
                                    : value == real(value->type, neutral));
      const Expr wanted = real(value->type, neutral);
      return neutral == 1 ? binary(Op::Equal, call(Intrinsic::Fabs, value->type, {value}), wanted)
                          : binary(Op::Equal, bitCast(bits, value), bitCast(bits, wanted));
    };
    for (const Expr value :
         foreseen.valuesOf(other).value_or(ExprSet{real(other->type, neutral)})) {
      const Expr condition = isNeutral(value);
      add(result.doubts, {{condition, kept.denormalOnHost()}});
      result.widened |= condition == boolean(false) ? 0 : kept.widened;
    }
  }

  /// The compiler keeps the denormals of what it works out itself.
  void refuseIfFoldedToDenormal(Expr operation) {
    const std::optional<ExprSet> values = foreseen.valuesOf(operation);
    if (!values) {
      refuse();
      return;
    }
    const auto isModerate = [](Expr part) {
      return part->op == Op::Constant &&
             (part->real == 0 || std::abs(std::ilogb(part->real)) < FLT_MAX_EXP / 4);
    };
    for (const Expr value : *values) {
      if (value->op == Op::Constant ? !isTiny(value->real, value->type)
                                    : llvm::all_of(value->operands, isModerate))
        continue;
      Expr vanishes = binary(Op::Equal, value, zero(value->type));
      for (const Expr operand : value->operands)
        vanishes = binary(Op::And, vanishes, binary(Op::NotEqual, operand, zero(operand->type)));
      refuseIf(binary(Op::Or, call(Intrinsic::IsDenormal, Type::Bool, {value}), vanishes));
    }
  }

  Facts ofArithmetic(Expr expr) {
    const Op op = expr->op;
    const Facts left = taken(expr[0]);
    const Facts right = taken(expr[1]);
    const bool scales = op == Op::Multiply || op == Op::Divide;
    const bool isSquare = op == Op::Multiply && expr[0] == expr[1];
    Facts result{.denormal = OnlyOperands,
                 .negative =
                     op == Op::Subtract || (!isSquare && (left.negative || right.negative))};
    doubtIfNeutral(left, expr[1], scales ? 1 : op == Op::Add ? -0.0 : 0.0, result);
    if (op != Op::Divide)
      doubtIfNeutral(right, expr[0], scales ? 1 : -0.0, result);
    if (scales)
      refuseIfFoldedToDenormal(expr);
    return result;
  }

  Facts ofConversion(Expr expr) {
    if (!isFloat(expr[0]->type))
      return {.negative = true};
    const Facts from = taken(expr[0]);
    if (expr->type == Type::F64)
      return {.widened = from.denormalOnHost(), .negative = from.negative};
    if (expr->type != Type::F32)
      return {};
    // The compiler drops a conversion and its inverse.
    Facts result{.denormal = OnlyOperands, .negative = from.negative};
    add(result.doubts, {{boolean(true), from.widened}});
    refuseIfFoldedToDenormal(expr);
    return result;
  }

  Facts ofCall(Expr expr) {
    if (flushesOnlyOperands(expr))
      return {.negative = taken(expr[0]).negative && calleeOf(expr) != Intrinsic::Sqrt};
    Facts facts = expr->operands.empty() ? Facts() : factsOf(expr[0]);
    switch (*calleeOf(expr)) {
    case Intrinsic::Fabs:
      facts.negative = false;
      return facts;
    case Intrinsic::Copysign:
    case Intrinsic::GlibcSin:
    case Intrinsic::GlibcJointSine:
      facts.negative = true;
      return facts;
    case Intrinsic::GlibcCos:
    case Intrinsic::IsNaN:
      return {.negative = true};
    case Intrinsic::GlibcExp:
      return {.denormal = OnlyOperands};
    case Intrinsic::GlibcLog:
      // glibc scales a denormal up, which goes wrong if it counts as 0.
      refuse(exposed(expr[0]).denormal & OperandModes);
      return {.negative = true};
    case Intrinsic::Maximum:
    case Intrinsic::Minimum:
      facts = taken(expr[0]) |= taken(expr[1]);
      add(facts.doubts, {{boolean(true), facts.denormalOnHost()}}, OperandModes);
      return facts;
    case Intrinsic::KeptSum:
      return {.denormal = AllModes, .negative = true};
    default:
      if (llvm::any_of(expr->operands, [](Expr operand) { return isFloat(operand->type); }))
        refuse();
      return {};
    }
  }

  Facts work(Expr expr) {
    const bool takesFloat = !expr->operands.empty() && isFloat(expr[0]->type);
    switch (expr->op) {
    case Op::Constant:
      refuseIf(boolean(isFloat(expr->type) && isTiny(expr->real, expr->type)));
      return {.negative = expr->real < 0};
    case Op::Variable:
    case Op::Array:
      return isStorage(expr) ? variables[expr] : Facts{.negative = true};
    case Op::Element:
      return factsOf(expr[0]);
    case Op::Load:
      return {.denormal = AllModes, .widened = variables[memory].widened, .negative = true};
    case Op::BitCast:
      exposed(expr[0]);
      return {.denormal = AllModes, .negative = true};
    case Op::Negate:
      return factsOf(expr[0]) |= {.negative = true};
    case Op::Select: {
      Facts facts = factsOf(expr[1]) |= factsOf(expr[2]);
      if (isFloat(expr->type))
        for (const Expr arm : {expr[1], expr[2]})
          doubtChoice(expr[0], arm, facts);
      return facts;
    }
    case Op::Convert:
      return ofConversion(expr);
    case Op::Call:
      return ofCall(expr);
    default:
      if (takesFloat && !isComparison(expr->op))
        return ofArithmetic(expr);
      for (const Expr operand : expr->operands)
        taken(operand);
      return {};
    }
  }

  Facts factsOf(Expr expr) {
    if (const auto known = traced.find(expr); known != traced.end())
      return known->second;
    for (const Expr operand : expr->operands)
      factsOf(operand);
    const Facts facts = work(expr);
    return traced[expr] = isFloat(expr->type) ? facts : Facts();
  }

  const Nest &nest;
  Foreseen foreseen;
  /// The values of variables that are assigned once.
  ExprMap defined;
  /// Stands for all that the nest stores, which the compiler may pass on to its loads.
  Expr memory = variable("memory", Type::F64);
  std::map<Expr, Facts> variables;
  std::map<Expr, Facts> traced;
  Cases uncertain;
};

} // namespace

Cases findUncertainFlushing(const Nest &nest, const SiteIR &site) {
  return Tracer(nest, site).run();
}

bool flushesOnlyOperands(Expr call) {
  return roundsToInteger(call) ||
         llvm::is_contained({Intrinsic::Sqrt, Intrinsic::Floor, Intrinsic::Ceil, Intrinsic::Trunc,
                             Intrinsic::Rint, Intrinsic::Nearbyint, Intrinsic::Round,
                             Intrinsic::Lrint, Intrinsic::Llrint, Intrinsic::Lround,
                             Intrinsic::Llround},
                            *calleeOf(call));
}

} // namespace looplift::analysis
