#include "analysis/Privatisable.h"

#include "analysis/Presburger.h"

#include <algorithm>

namespace looplift::analysis {

using namespace ir;

bool isPrivatisable(const Array &array, const Stmt &loop, const Nest &nest,
                    const Accesses &accesses) {
  const auto isUniform = [&](const Access &write) {
    const Context &context = write.context;
    return context.exact &&
           std::ranges::all_of(write.subscripts,
                               [&](const Polynomial &index) { return accesses.isPure(index); }) &&
           std::ranges::none_of(context.conditions,
                                [&](Expr condition) { return mentions(condition, loop.target); }) &&
           std::ranges::all_of(context.loops,
                               [&](const Stmt *other) { return accesses.isRectangular(*other); });
  };
  const std::vector<const Access *> all = accesses.to(array);
  std::vector<const Access *> writes;
  for (const Access *access : all) {
    const bool moves = std::ranges::any_of(
        access->subscripts, [&](const Polynomial &index) { return uses(index, loop.target); });
    if (!access->context.isInside(loop) || access->reduces() ||
        (access->writes && (moves || (!nest.isDeadAfter(array) && !isUniform(*access)))))
      return false;
    if (access->writes)
      writes.push_back(access);
  }
  return std::ranges::all_of(all, [&](const Access *read) {
    return read->writes || isAlwaysWrittenBefore(accesses, *read, writes, loop);
  });
}

std::set<Array> findPrivatisable(const Stmt &loop, const Nest &nest, const Accesses &accesses) {
  std::set<Array> found;
  for (const Array &array : accesses.written) {
    const std::vector<const Access *> all = accesses.to(array);
    const bool isUniform = std::ranges::all_of(all, [&](const Access *access) {
      return access->load->type == all[0]->load->type &&
             access->byte.content() % access->width() == 0;
    });
    if (array.space == Space::Mirror && isUniform && isPrivatisable(array, loop, nest, accesses))
      found.insert(array);
  }
  return found;
}

std::int64_t localBytesOf(const Array &array, const SiteIR &site, const Target &target) {
  const auto object = site.objects.find(array.root);
  const bool fits = array.tables.empty() && object != site.objects.end() &&
                    object->second.bytes <= target.localBytes;
  return fits ? object->second.bytes : 0;
}

} // namespace looplift::analysis
