#include "ir/site/SiteIR.h"

#include <algorithm>

namespace looplift::ir {

Layout layoutOf(const Array &array, Type cell) {
  Layout layout{.cell = cell, .unit = sizeOf(cell)};
  for (std::size_t table = 0; table < array.tables.size(); ++table)
    layout.rowStrides.push_back(variable(array.name() + "_s" + std::to_string(table), Type::I64));
  return layout;
}

ExprSet Sampler::parameters() const {
  ExprSet used = parametersOf(body);
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Kind::Visit)
      used.erase(stmt.limit);
  });
  return used;
}

Nests SiteIR::nests() const {
  Nests all;
  for (const Launch &launch : launches)
    for (const Box &box : launch.boxes)
      all.insert(all.end(), box.nests.begin(), box.nests.end());
  return all;
}

void SiteIR::setNests(const Nests &all) {
  launches.clear();
  for (const NestPtr &nest : all)
    launches.emplace_back().boxes.push_back({{nest}});
}

ExprSet SiteIR::lateValues() const {
  ExprSet late;
  for (const NestPtr &nest : nests())
    for (const auto &[variable, final] : nest->finals)
      late.insert(final);
  for (const Definition &definition : after)
    late.insert(definition.variable);
  return late;
}

bool SiteIR::waits() const {
  const ExprSet late = lateValues();
  return std::ranges::any_of(outputs, [&](const Output &output) {
    return output.value && mentionsAny(output.value, late);
  });
}

bool SiteIR::hasResults() const {
  return std::ranges::any_of(nests(), [](const NestPtr &nest) { return !nest->finals.empty(); });
}

bool SiteIR::hasWaves() const {
  return std::ranges::any_of(launches,
                             [](const Launch &launch) { return launch.waves.has_value(); });
}

bool SiteIR::needsInspector() const {
  return !std::ranges::all_of(premises.inspectors, &Inspector::optional);
}

std::set<Array> SiteIR::writtenArrays() const {
  std::set<Array> written;
  for (const auto &[array, layout] : arrays)
    if (layout.written)
      written.insert(array);
  return written;
}

std::vector<const Scan *> SiteIR::scansAfter(const Launch &launch) const {
  std::vector<const Scan *> found;
  if (scans.empty())
    return found;
  std::set<Array> written;
  for (const Box &box : launch.boxes)
    for (const NestPtr &nest : box.nests)
      forEachStmt(nest->body, [&](const Stmt &stmt) {
        if (isStore(stmt))
          written.insert(arrayOf(stmt.target));
      });
  for (const Scan &scan : scans)
    if (written.contains(scan.values))
      found.push_back(&scan);
  return found;
}

SiteIR siteOf(Region region) {
  SiteIR site{std::move(region.inputs), std::move(region.anyOrder), region.optimizer,
              region.mayFlush};
  site.work.team = region.hasTeam;
  site.mayLimitTeam = region.mayLimitTeam;
  for (const auto &[first, second] : region.passedTwice)
    site.passedTwice.insert({first.variable, second.variable});
  if (!region.body.empty())
    site.setNests({share({boolean(true), std::move(region.body)})});
  return site;
}

} // namespace looplift::ir
