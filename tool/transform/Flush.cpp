// In a program that may set the processor to flush denormals, makes the kernels follow that mode.
//   b[i] = a[i] + c;      b[i] = flushed(flushed(a[i], least_operand) + c, least_result);
// The limits are parameters, so one kernel serves every mode. A site that cannot follow a mode runs
// on the host while that is on.
#include "analysis/Denormals.h"
#include "ir/Intrinsic.h"
#include "transform/Rewriting.h"

#include <cfloat>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Modes;

bool isSum(Expr expr) { return expr->op == Op::Add || expr->op == Op::Subtract; }

class Flusher {
public:
  explicit Flusher(SiteIR &site)
      : site(site),
        results(define("flushes_results", call(Intrinsic::FlushesResults, Type::Bool, {}))),
        operands(define("flushes_operands", call(Intrinsic::FlushesOperands, Type::Bool, {}))) {}

  /// Whether the host is in one of the modes.
  [[nodiscard]] Expr isIn(Modes modes) const {
    const auto has = [&](Modes mode) { return boolean((modes & mode) != 0); };
    if (modes == analysis::AllModes)
      return binary(Op::Or, results, operands);
    return select(operands,
                  select(results, has(analysis::ResultsAndOperands), has(analysis::OnlyOperands)),
                  binary(Op::And, results, has(analysis::OnlyResults)));
  }

  Nest flush(Nest nest) {
    parameters = parametersOf(nest.body);
    changeEachStmt(nest.body, [&](Stmt &stmt) {
      const bool combines = stmt.kind == Stmt::Kind::Reduce && isFloat(stmt.value->type) &&
                            stmt.reduction.kind != Reduction::Kind::Last;
      const Expr term = combines ? operand(stmt.value) : Expr();
      rewriteOperands(stmt, [&](Expr expr) { return flush(expr); });
      stmt.value = term ? term : stmt.value;
    });
    return nest;
  }

private:
  Expr define(const std::string &name, Expr value) {
    Expr &known = definitions[value];
    if (!known)
      site.before.push_back({known = variable(name, value->type), value});
    return known;
  }

  Expr limit(const char *name, Expr isOn, Type type) {
    return define(name,
                  select(isOn, real(type, type == Type::F32 ? FLT_MIN : DBL_MIN), zero(type)));
  }
  Expr resultLimit(Type type) { return limit("least_result", results, type); }

  static Expr flushed(Expr number, Expr least) {
    return call(Intrinsic::Flushed, number->type, {number, least});
  }

  Expr withFlushedOperands(Expr expr) {
    std::vector<Expr> all;
    for (const Expr each : expr->operands)
      all.push_back(operand(each));
    return withOperands(expr, std::move(all));
  }

  /// As arithmetic takes it.
  Expr operand(Expr number) {
    const Type type = number->type;
    if (isSum(number))
      return flushed(withFlushedOperands(number), limit("least", isIn(analysis::AllModes), type));
    const bool isNormal = number->op == Op::Constant || parameters.contains(number) ||
                          (number->op == Op::Convert && number[0]->type != Type::F64);
    return isNormal ? flush(number)
                    : flushed(flush(number), limit("least_operand", operands, type));
  }

  /// Null for what does no arithmetic itself.
  Expr flushOperation(Expr expr) {
    const Type type = expr->type;
    if (expr->operands.empty() || !isFloat(expr[0]->type))
      return {};
    if (isSum(expr))
      return flushed(withFlushedOperands(expr), resultLimit(type));
    if (expr->op == Op::Multiply || expr->op == Op::Divide)
      return call(expr->op == Op::Multiply ? Intrinsic::FlushedProduct : Intrinsic::FlushedQuotient,
                  type, {operand(expr[0]), operand(expr[1]), resultLimit(type)});
    if (expr->op == Op::Convert && type == Type::F32)
      return call(Intrinsic::FlushedFloat, type, {operand(expr[0]), resultLimit(type)});
    if (calleeOf(expr) == Intrinsic::GlibcExp)
      return flushed(withOperands(expr, {flush(expr[0])}), resultLimit(type));
    const bool takesOperands =
        isComparison(expr->op) || (expr->op == Op::Convert && type == Type::F64) ||
        calleeOf(expr) == Intrinsic::Maximum || calleeOf(expr) == Intrinsic::Minimum ||
        (calleeOf(expr) && analysis::flushesOnlyOperands(expr));
    return takesOperands ? withFlushedOperands(expr) : Expr();
  }

  Expr flush(Expr expr) {
    Expr &known = flushedExprs[expr];
    if (!known)
      known = rewrite(expr, [&](Expr part) { return flushOperation(part); });
    return known;
  }

  SiteIR &site;
  ExprMap definitions;
  Expr results;
  Expr operands;
  ExprSet parameters;
  ExprMap flushedExprs;
};

} // namespace

Outcome flushDenormals(SiteIR site, Context &context) {
  if (!site.mayFlush || context.options.arithmetic == Arithmetic::Fast)
    return site;
  analysis::Cases uncertain;
  for (const NestPtr &nest : site.nests())
    for (const auto &[condition, modes] : analysis::findUncertainFlushing(*nest, site))
      uncertain[condition] |= modes;
  if (const auto always = uncertain.find(boolean(true));
      always != uncertain.end() && always->second == analysis::AllModes)
    return site;

  site.flushes = true;
  Flusher flusher(site);
  Premises premises;
  for (const auto &[condition, modes] : uncertain)
    premises.require(unary(Op::Not, binary(Op::And, flusher.isIn(modes), condition)),
                     Check::Risk::Flushed);
  Nests nests = site.nests();
  for (NestPtr &nest : nests)
    nest = share(flusher.flush(*nest));
  site.setNests(nests);
  return Proved(std::move(site), std::move(premises));
}

} // namespace looplift::transform
