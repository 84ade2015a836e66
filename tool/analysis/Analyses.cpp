#include "analysis/Analyses.h"

#include <limits>

namespace looplift::analysis {

using namespace ir;

Analyses::Known &Analyses::of(const NestPtr &nest) {
  Known &entry = known[nest.get()];
  entry.nest = nest;
  return entry;
}

const Accesses &Analyses::accesses(const NestPtr &nest) {
  std::optional<Accesses> &found = of(nest).accesses;
  return found ? *found : found.emplace(nest->body);
}

const Dependences &Analyses::dependences(const NestPtr &nest) {
  std::optional<Dependences> &found = of(nest).dependences;
  return found ? *found : found.emplace(accesses(nest), answers);
}

const WorkArrays &Analyses::workArrays(const NestPtr &nest) {
  std::optional<WorkArrays> &found = of(nest).workArrays;
  return found ? *found : found.emplace(*nest, accesses(nest), answers);
}

const OrRefusal<Mapping> &Analyses::mapping(const NestPtr &nest, const SiteIR &site) {
  std::optional<OrRefusal<Mapping>> &found = of(nest).mapping;
  return found
             ? *found
             : found.emplace(findMapping(*nest, accesses(nest), dependences(nest), workArrays(nest),
                                         site, arithmetic, target, Rewriting::Allowed));
}

OrRefusal<Mapping> Analyses::directMapping(const NestPtr &nest, const SiteIR &site) {
  const OrRefusal<Mapping> &best = mapping(nest, site);
  if (const auto *found = std::get_if<Mapping>(&best); !found || !found->needsRewriting())
    return best;
  return findMapping(*nest, accesses(nest), dependences(nest), workArrays(nest), site, arithmetic,
                     target, Rewriting::Done);
}

double Analyses::time(const Nests &nests, const SiteIR &site) {
  double total = 0;
  for (const NestPtr &nest : nests) {
    const auto *found = std::get_if<Mapping>(&mapping(nest, site));
    if (!found)
      return std::numeric_limits<double>::infinity();
    total += guessTime(*nest, *found, target);
  }
  return total;
}

} // namespace looplift::analysis
