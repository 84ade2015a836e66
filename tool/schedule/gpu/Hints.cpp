// Tells the runtime what a stencil of one box does, so that it can save work between launches.
//   for (i...) v[i] = u[i - 1] + u[i + 1];      overwrites v
//   for (i...) u[i] = v[i];                     overwrites u, and can be a swap of device memory
// The runtime may then hold a kernel back past the end of its site, which scratch memory does not
// outlast.
#include "transform/Pass.h"

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using transform::Context;
using transform::Outcome;

/// The fields of a launch that does nothing but copy one to the other.
std::optional<Hints::Copy> copyOf(const Launch &launch) {
  if (launch.hints.overwritten.size() != 1 || launch.hasResults())
    return std::nullopt;
  const auto &[code, uses] = launch.stencil->patterns[0];
  const std::size_t to = launch.hints.overwritten[0];
  const auto &[from, use] = uses.begin()->first == to ? *uses.rbegin() : *uses.begin();
  const Stencil::Field &source = launch.stencil->fields[from];
  bool copies = uses.size() == 2 && !use.written && use.isAtOwnCell() && source.isDense() &&
                source.type == launch.stencil->fields[to].type;
  forEachStmt(joined(code), [&](const Stmt &stmt) {
    copies = copies && (!isStore(stmt) || stmt.value->op == Op::Load);
  });
  return copies ? std::optional(Hints::Copy{from, to}) : std::nullopt;
}

} // namespace

Outcome hintOverwrites(SiteIR site, Context & /*context*/) {
  for (Launch &launch : site.launches) {
    if (!launch.stencil || launch.boxes.size() > 1 || launch.boxes[0].axes.empty() ||
        std::ranges::any_of(launch.stencil->fields, [](const Stencil::Field &field) {
          return field.buffer.array.space == Space::Scratch;
        }))
      continue;
    for (const auto &[field, use] : launch.stencil->patterns[0].uses)
      if (!use.read && use.isAtOwnCell() && launch.stencil->fields[field].isDense())
        launch.hints.overwritten.push_back(field);
  }
  return site;
}

Outcome hintCopies(SiteIR site, Context & /*context*/) {
  for (Launch &launch : site.launches)
    launch.hints.copy = copyOf(launch);
  return site;
}

} // namespace looplift::gpu
