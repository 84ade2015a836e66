#include "sites/Describe.h"

#include "ir/Print.h"
#include "ir/Wording.h"
#include "ir/site/Guesses.h"
#include "ir/site/Print.h"
#include "ir/site/Rounding.h"
#include "ir/site/Step.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/SetVector.h>

#include <algorithm>

namespace looplift::sites {
namespace {

using namespace ir;

void addNames(const Body &body, const NestName *outer, std::vector<NestName> &into) {
  for (const Stmt &stmt : body) {
    const NestName name{stmt.where, stmt.endLine};
    const bool own =
        isLoop(stmt) && (!outer || outer->where.file != name.where.file ||
                         name.where.line < outer->where.line || name.where.line > outer->endLine);
    if (own)
      into.push_back(name);
    addNames(stmt.body, own ? &name : outer, into);
    addNames(stmt.otherwise, outer, into);
  }
}

std::string describeReduce(const Stmt &reduce) {
  const Reduction &how = reduce.reduction;
  if (isStore(reduce))
    return fmt::format("{} '{}'",
                       how.order == Reduction::Order::Atomic ? "atomic additions to"
                                                             : "ordered scatter into",
                       arrayOf(reduce.target).name());
  const char *sum = isReordered(reduce) ? "reordered sum into" : "sum into";
  const char *fold = how.op == Op::Add ? sum : "reduction into";
  const char *chosen = how.kind == Reduction::Kind::Last ? "last value of" : "extremum in";
  return fmt::format("{} {}", how.kind == Reduction::Kind::Fold ? fold : chosen,
                     quoteForUser(reduce.target).value_or("its result"));
}

std::string summarise(const Launch &launch, bool isInspected) {
  std::string text = "  kernel" + describeStencil(launch) + "\n";
  for (const Box &box : launch.boxes) {
    text += box.follows ? "    box, after those it overlaps\n" : "    box\n";
    for (const NestPtr &nest : box.nests)
      text += fmt::format("      line {}: {}{}\n", nest->where().line, describe(*nest),
                          isInspected ? "; inspected" : "");
  }
  for (const Variant &variant : launch.variants)
    if (const auto *staging = std::get_if<Staging>(&variant))
      text += fmt::format("    {}\n", ir::describe(*staging));
    else if (const auto *tiles = std::get_if<SumTiles>(&variant))
      text += fmt::format("    {}\n", ir::describe(*tiles));
    else if (const auto *teams = std::get_if<Teams>(&variant))
      text += fmt::format("    {}\n", ir::describe(*teams));
  return text;
}

} // namespace

std::vector<NestName> namesOf(const Nest &nest) {
  std::vector<NestName> names;
  addNames(nest.body, nullptr, names);
  return names;
}

std::string describe(const Nest &nest) {
  std::vector<std::string> counters;
  for (const Stmt *axis : axesOf(nest))
    counters.push_back(isUsersName(axis->target->name) ? axis->target->name : "its elements");
  counters.erase(std::ranges::unique(counters,
                                     [](const std::string &a, const std::string &b) {
                                       return a == b && a == "its elements";
                                     })
                     .begin(),
                 counters.end());
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> clauses;
  clauses.insert(counters.empty()
                     ? "one thread"
                     : fmt::format("{} over {}", wavesOf(nest) ? "wavefronts" : "threads",
                                   fmt::join(counters, ", ")));
  for (const Stmt *result : resultsOf(nest))
    clauses.insert(result->target == nest.firstMatch ? "first match" : describeReduce(*result));
  forEachStmt(nest.body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Kind::Reduce && isStore(stmt))
      clauses.insert(describeReduce(stmt));
  });
  clauses.insert(nest.remarks.begin(), nest.remarks.end());
  return fmt::to_string(fmt::join(clauses, "; "));
}

std::string summarise(const SiteIR &site) {
  std::string text;
  for (const Definition &definition : site.before)
    if (definition.value->op == Op::Call || hasLoad(definition.value))
      text += fmt::format("  host: {}\n", ir::describe(definition.value));
  for (const auto &[array, layout] : site.arrays)
    if (layout.structs)
      text += fmt::format("  structs of {} words in {}\n", layout.structs->words, array.name());
  for (const auto &[sum, place] : site.keptSums)
    text += fmt::format("  kept on the device: {}\n", sum->name);
  for (const Launch &launch : site.launches)
    if (!launch.boxes[0].code.empty())
      text += summarise(launch, site.needsInspector() || prefersInspector(site));
  for (const auto &step : site.steps)
    text += ir::describe(*step);
  return text;
}

} // namespace looplift::sites
