#include "analysis/HostCost.h"

#include "ir/Intrinsic.h"

#include <algorithm>

namespace looplift::analysis {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// At 5 GHz.
constexpr double OperationsOfCycle = 10.0 / 3;
/// Of a call that the compiler cannot expand.
constexpr int LibraryCall = 15;
/// The most for what a branch may skip.
constexpr int MostIfSkipped = 15;
constexpr int VectorBytes = 32;
/// Its load and its comparison wait for those of the step before, or a branch is mispredicted.
constexpr int BisectionStep = 40;

int costOfCall(Expr call) {
  const bool isSingle = call->type == Type::F32;
  const IntrinsicFacts &facts = factsOf(*calleeOf(call));
  switch (*calleeOf(call)) {
  case Intrinsic::Sqrt:
    return isSingle ? 3 : 6;
  case Intrinsic::PowFolded:
  case Intrinsic::GlibcPowUnlessFolded:
    return 1;
  case Intrinsic::Pow:
  case Intrinsic::PowCalled:
  case Intrinsic::GlibcPow:
    return isSingle ? 45 : 90;
  case Intrinsic::Fmod:
  case Intrinsic::Remainder:
  case Intrinsic::Ldexp:
  case Intrinsic::Scalbn:
  case Intrinsic::Nextafter:
  case Intrinsic::ComplexQuotientReal:
  case Intrinsic::ComplexQuotientImaginary:
    return LibraryCall;
  case Intrinsic::ComplexProductReal:
  case Intrinsic::ComplexProductImaginary:
    return 3;
  default:
    return facts.accuracy == Accuracy::Exact ? 1 : (isSingle ? 25 : 40);
  }
}

/// If the processor has others to do meanwhile.
int costOf(Expr operation) {
  if (operation->op == Op::Call)
    return costOfCall(operation);
  if (operation->op != Op::Divide && operation->op != Op::Remainder)
    return operation->operands.empty() ? 0 : 1;
  if (operation[1]->op == Op::Constant)
    return 1;
  return isFloat(operation->type) ? sizeOf(operation->type) / 2 : 20;
}

/// Until its result can be used.
int cyclesOf(Expr operation) {
  const int cost = costOf(operation);
  if (cost >= LibraryCall || (cost > 1 && operation->op == Op::Call))
    return std::max(cost * 2 / 3, calleeOf(operation) == Intrinsic::Sqrt ? 12 : 5);
  switch (operation->op) {
  case Op::Divide:
  case Op::Remainder:
    return cost > 1 ? 11 : 1;
  case Op::Multiply:
    return operation[0]->op == Op::Constant || operation[1]->op == Op::Constant ? 2 : 3;
  case Op::Add:
  case Op::Subtract:
    return isFloat(operation->type) ? 2 : 1;
  default:
    return operation->op >= Op::ShiftLeft && operation->op <= Op::Max ? 1 : 0;
  }
}

bool isConditional(Expr expr) {
  return expr->op == Op::Select || expr->op == Op::And || expr->op == Op::Or;
}

/// Follows the chains of scalars through a loop's trips. Branches are taken to be predicted, and to
/// go the quicker way.
class Chains {
public:
  static double cyclesOfTrip(const Stmt &loop) {
    constexpr int Trips = 2;
    Chains chains;
    const auto advance = [&] {
      for (int trip = 0; trip < Trips; ++trip)
        chains.pass(loop.body);
      int latest = 0;
      for (const auto &[scalar, cycle] : chains.ready)
        latest = std::max(latest, cycle);
      return latest;
    };
    const int settled = advance();
    return static_cast<double>(advance() - settled) / Trips;
  }

private:
  int cycleOf(Expr expr, std::map<Expr, int> &known) const {
    if (const auto scalar = ready.find(expr); scalar != ready.end())
      return scalar->second;
    if (expr->op == Op::Array || expr->op == Op::Load)
      return 0;
    if (const auto seen = known.find(expr); seen != known.end())
      return seen->second;
    int latest = 0;
    if (expr->op == Op::Select)
      latest = std::min(cycleOf(expr[1], known), cycleOf(expr[2], known));
    else
      for (const Expr operand : expr->operands)
        latest = std::max(latest, cycleOf(operand, known));
    return known[expr] = latest + cyclesOf(expr);
  }

  void pass(const Body &body) {
    for (const Stmt &stmt : body)
      if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable) {
        std::map<Expr, int> known;
        const int cycle = cycleOf(stmt.value, known);
        ready[stmt.target] = cycle;
      } else if (stmt.kind == Kind::If) {
        Chains other = *this;
        pass(stmt.body);
        other.pass(stmt.otherwise);
        for (auto &[scalar, cycle] : ready)
          cycle = std::min(cycle, other.ready[scalar]);
      } else if (!stmt.body.empty()) {
        for (const Expr scalar : effectsOf(stmt).assigned)
          ready.erase(scalar);
      }
  }

  std::map<Expr, int> ready;
};

class Weigher {
public:
  Weigher(const Variance &variance, Arithmetic arithmetic)
      : variance(variance), arithmetic(arithmetic) {}

  /// Without its inner loops' trips.
  [[nodiscard]] int costOfBody(const Body &body, bool isSure = true) const {
    int cost = 0;
    for (const Stmt &stmt : body) {
      cost += storesOf(stmt);
      if (stmt.value && stmt.kind != Kind::For)
        cost += costOfValue(stmt.value, isSure);
      if (!isLoop(stmt))
        cost += costOfBody(stmt.body, false) + costOfBody(stmt.otherwise, false);
    }
    return cost;
  }

  [[nodiscard]] int costOfTrip(const Stmt &loop) const {
    const int cost = costOfBody(loop.body);
    if (bisects(loop))
      return std::max(cost, BisectionStep);
    if (arithmetic == Arithmetic::Fast || loop.isParallel() || hasLoop(loop.body) ||
        cost > LongestChain)
      return cost;
    const double waited = OperationsOfCycle * Chains::cyclesOfTrip(loop) / chainsAtOnce(loop);
    return std::max(cost, static_cast<int>(waited));
  }

private:
  /// A longer body has enough else to do.
  static constexpr int LongestChain = 1000;

  static int storesOf(const Stmt &stmt) {
    const bool combines = stmt.kind == Kind::Reduce && stmt.reduction.kind != Reduction::Kind::Last;
    return (isStore(stmt) ? 1 : 0) * (combines ? 3 : 1) + (combines && !isStore(stmt) ? 1 : 0);
  }

  [[nodiscard]] int costOfValue(Expr value, bool isSure) const {
    // Under fast math the compiler has vectorised functions to call.
    isSure = isSure && arithmetic != Arithmetic::Fast;
    ExprSet sure;
    if (isSure)
      explore(value, [&](Expr part) { return sure.insert(part).second && !isConditional(part); });
    int cost = 0;
    explore(value, [&](Expr part) {
      cost += sure.contains(part) ? costOf(part) : std::min(costOf(part), MostIfSkipped);
      return part->op != Op::Load;
    });
    return cost;
  }

  /// Where all iterations of an outer loop have the same trips, a compiler can put them in lanes.
  [[nodiscard]] int chainsAtOnce(const Stmt &loop) const {
    if (loop.kind != Kind::For || !variance.isRectangular(loop) || !effectsOf(loop).left.empty())
      return 1;
    int narrowest = sizeOf(Type::F64);
    for (const Expr scalar : effectsOf(loop.body).assigned)
      narrowest = std::clamp(sizeOf(scalar->type), sizeOf(Type::F32), narrowest);
    return VectorBytes / narrowest;
  }

  const Variance &variance;
  Arithmetic arithmetic;
};

} // namespace

bool bisects(const Stmt &loop) {
  const auto halves = [](Expr part) {
    return (part->op == Op::Divide && asInteger(part[1]) == 2) ||
           (part->op == Op::ShiftRight && asInteger(part[1]) == 1);
  };
  bool found = false;
  if (loop.kind == Kind::Loop && !hasLoop(loop.body))
    forEachCell(loop.body, [&](Expr cell) { found = found || anyOf(cell, halves); });
  return found;
}

std::vector<Cost> hostCostsOf(const Body &body, const Variance &variance, Arithmetic arithmetic) {
  const Weigher weigher(variance, arithmetic);
  std::vector<Cost> costs = countOperations(body);
  for (auto &[operations, loops] : costs)
    operations = loops.empty() ? weigher.costOfBody(body) : weigher.costOfTrip(*loops.back());
  return costs;
}

} // namespace looplift::analysis
