// Gives each line of a plane in scratch memory a row, where a thread goes along that line.
//   parallel k, j { for i: t_copies(k, j * nx + i) = ... }      t_copies(k, j, i)
// The pass `scratch-layout` can then interleave the lines of neighbouring threads.
#include "analysis/Footprints.h"
#include "analysis/Work.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"
#include "transform/Scanned.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;

/// Whether threads differ in the first subscript after the rows, and each walks along the second.
bool goesAlongLine(const Access &access) {
  const std::size_t first = access.rows().size();
  const auto moves = [&](std::size_t at, bool inParallel) {
    return llvm::any_of(access.context.loops, [&](const Stmt *loop) {
      return (inParallel ? loop->isParallel() : analysis::isLine(*loop)) &&
             analysis::uses(access.subscripts[at], loop->target);
    });
  };
  return access.array().space == Space::Scratch && access.subscripts.size() > first + 2 &&
         moves(first, true) && moves(first + 1, false) && !moves(first + 1, true);
}

/// That different subscripts name different cells, throughout the site. None if only an inspector
/// could tell.
std::optional<Premises> premisesOfSplitting(const Buffer &buffer, const SiteIR &site,
                                            Context &context) {
  Premises premises;
  std::vector<std::set<Interval>> parts(buffer.strides.size());
  for (const NestPtr &nest : site.nests()) {
    const analysis::Accesses &accesses = context.analyses.accesses(nest);
    analysis::Footprints footprints(*nest, accesses, site);
    for (const Access *access : accesses.to(buffer.array)) {
      if (bufferOf(access->load) != buffer || wavesOf(*nest))
        return std::nullopt;
      for (std::size_t at = 1; at < parts.size(); ++at)
        parts[at].insert(footprints.valuesOf(access->subscripts[buffer.rows + at], *access, "")
                             .bytes(at + 1 == parts.size() ? access->width() : 1));
    }
    std::optional<Premises> found = std::move(footprints).finishByIntervals();
    if (!found)
      return std::nullopt;
    premises.add(std::move(*found));
  }
  std::vector<Interval> box(1);
  for (const std::set<Interval> &some : llvm::drop_begin(parts)) {
    box.push_back(Interval::none());
    for (const Interval &part : some)
      box.back() = box.back().hull(part);
  }
  premises.require(areNested(box, buffer.strides), Check::Risk::SharedCells);
  return premises;
}

} // namespace

Outcome splitScratch(SiteIR site, Context &context) {
  std::set<Buffer> planes;
  for (const NestPtr &nest : site.nests())
    if (usesScratch(nest->body))
      for (const Access &access : context.analyses.accesses(nest).all)
        if (goesAlongLine(access))
          planes.insert(bufferOf(access.load));
  std::erase_if(planes, [&](const Buffer &plane) { return isScanned(plane.array, site); });

  Premises premises;
  std::map<Array, Buffer> split;
  for (const Buffer &plane : planes)
    if (std::optional<Premises> found = premisesOfSplitting(plane, site, context)) {
      premises.add(std::move(*found));
      Buffer &lines = split[plane.array] = plane;
      lines.array.tables.emplace_back();
      ++lines.rows;
      lines.strides.erase(lines.strides.begin());
    }
  if (split.empty())
    return site;
  Nests nests;
  for (const NestPtr &nest : site.nests()) {
    Nest changed = *nest;
    replaceLoads(changed.body, [&](Expr old) {
      const auto lines = split.find(arrayOf(old));
      return lines == split.end()
                 ? Expr()
                 : load(old->type, cell(lines->second, subscriptsOf(old), provenanceOf(old)));
    });
    nests.push_back(share(std::move(changed)));
  }
  site.setNests(nests);
  return Proved(std::move(site), std::move(premises));
}

} // namespace looplift::transform
