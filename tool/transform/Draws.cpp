// Has the launch code draw all the numbers that a site takes from `rand`, and send them up.
//   for (i = 0; i < n; i++) u[i] += rand();      n numbers;  u(i) += drawn(i)
// Earlier passes have told each draw how many come before it, or else their count is not known.
#include "analysis/Work.h"
#include "ir/Intrinsic.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;

bool isDraw(Expr expr) { return calleeOf(expr) == Intrinsic::Draw; }

/// A loop that only stores its numbers leaves the device nothing to do.
bool onlyStoresDraws(const Nest &nest, const analysis::Accesses &accesses) {
  constexpr int LightDraw = 30;
  int draws = 0;
  forEachStmt(nest.body, [&](const Stmt &stmt) {
    for (const Expr operand : operandsOf(stmt))
      explore(operand, [&](Expr part) {
        draws += isDraw(part) ? 1 : 0;
        return true;
      });
  });
  return nest.finals.empty() && llvm::all_of(accesses.all, [](auto &one) { return one.writes; }) &&
         analysis::operationsIn(nest.body) <= LightDraw * draws;
}

/// Whether the launch code would need one of the numbers itself.
bool hostDraws(const SiteIR &site) {
  const auto draws = [](Expr value) { return anyOf(value, isDraw); };
  const auto defines = [&](const Definition &definition) { return draws(definition.value); };
  return llvm::any_of(site.before, defines) || llvm::any_of(site.after, defines) ||
         llvm::any_of(site.premises.checks,
                      [&](const Check &check) { return draws(check.holds); }) ||
         llvm::any_of(site.nests(), [&](const NestPtr &nest) { return draws(nest->guard); });
}

NestPtr withCells(const Nest &nest, const Array &drawn) {
  const auto numberFor = [&](Expr part) {
    if (!isDraw(part))
      return Expr();
    const Buffer buffer{drawn, 0, {sizeOf(Type::I32), 1}};
    const Expr number = load(Type::I32, cell(buffer, {polynomialOf(part[0]), 0}));
    // For the bounds of `table[rand() % n]`.
    return binary(Op::BitAnd, number, integer(Type::I32, INT32_MAX));
  };
  Nest changed = nest;
  rewriteOperands(changed.body, [&](Expr operand) { return rewrite(operand, numberFor); });
  if (changed.body != nest.body)
    changed.remarks.emplace_back("random numbers from the host");
  return share(std::move(changed));
}

} // namespace

Outcome drawOnHost(SiteIR site, Context &context) {
  const auto outputOf = [&](const Input &input) {
    return std::ranges::find(site.outputs, input.variable, &Output::target);
  };
  for (const Input &input : site.inputs)
    if (const auto output = outputOf(input); input.firstDraw && output != site.outputs.end() &&
                                             site.lateValues().contains(output->value))
      return *input.firstDraw;
  const auto input = std::ranges::find(site.inputs, Input::Kind::Draws, &Input::kind);
  if (input == site.inputs.end())
    return site;
  if (hostDraws(site) || llvm::all_of(site.nests(), [&](const NestPtr &nest) {
        return onlyStoresDraws(*nest, context.analyses.accesses(nest));
      }))
    return *input->firstDraw;

  Expr count = constant(0);
  if (const auto output = outputOf(*input); output != site.outputs.end()) {
    count = output->value;
    site.outputs.erase(output);
  }
  site.before.insert(site.before.begin(), {input->variable, constant(0)});
  site.inputs.erase(input);
  const Array drawn{variable("drawn", Type::Pointer), {}, Space::Scratch};
  site.draws = drawn;
  (site.arrays[drawn] = layoutOf(drawn, Type::I32)).extents = {
      Interval::sweep(Interval::only(constant(0)), Interval::only(count), 1)};
  return forEachNest(site, [&](const NestPtr &nest) { return unchanged(withCells(*nest, drawn)); });
}

} // namespace looplift::transform
