#include "sites/OneArray.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace looplift::sites {
namespace {

using namespace ir;

bool storesThrough(const Body &body, const ExprSet &pointers) {
  bool found = false;
  forEachStmt(body, [&](const Stmt &stmt) {
    found = found || (isStore(stmt) && mentionsAny(stmt.target, pointers));
  });
  return found;
}

} // namespace

std::optional<Attempt> attemptWithOneArray(const SiteMaker &maker, const Sequence &sequence,
                                           std::size_t at, Attempt &usual) {
  if (llvm::any_of(llvm::make_second_range(usual.plan->arrays),
                   [](const Layout &layout) { return layout.coincides != 0; }))
    return std::nullopt;
  for (const auto [number, pair] : llvm::enumerate(usual.region->passedTwice)) {
    if (!storesThrough(usual.region->body, {pair.first.variable, pair.second.variable}))
      continue;
    Attempt joined = maker.attempt(sequence, at, 1, [&](Region &region) {
      const auto &[kept, dropped] = region.passedTwice[number];
      substitute(region.body, {{dropped.variable, kept.variable}});
      std::erase_if(region.inputs,
                    [&](const Input &input) { return input.variable == dropped.variable; });
    });
    if (!joined.plan || joined.region->omitsLoads != usual.region->omitsLoads)
      continue;
    const auto compared = [&](std::string_view relation) {
      return fmt::format("(looplift_size){} {} (looplift_size){}", pair.first.spelling, relation,
                         pair.second.spelling);
    };
    usual.precondition = compared("!=");
    joined.precondition = compared("==");
    return joined;
  }
  return std::nullopt;
}

} // namespace looplift::sites
