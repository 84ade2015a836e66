// Makes each analysis of a nest once. A pass that leaves a nest alone leaves its analyses too, and
// one that changes it has made a new nest, which is analysed afresh.
#pragma once

#include "analysis/Parallelism.h"

namespace looplift::analysis {

class Analyses {
public:
  Analyses(ir::Arithmetic arithmetic, const ir::Target &target)
      : arithmetic(arithmetic), target(target) {}

  const Accesses &accesses(const ir::NestPtr &nest);
  const Dependences &dependences(const ir::NestPtr &nest);
  const WorkArrays &workArrays(const ir::NestPtr &nest);
  const ir::OrRefusal<Mapping> &mapping(const ir::NestPtr &nest, const ir::SiteIR &site);
  /// The best of those that need no rewriting.
  ir::OrRefusal<Mapping> directMapping(const ir::NestPtr &nest, const ir::SiteIR &site);
  /// As guessTime(). A nest that is refused takes for ever.
  double time(const ir::Nests &nests, const ir::SiteIR &site);

private:
  struct Known {
    ir::NestPtr nest;
    std::optional<Accesses> accesses;
    std::optional<Dependences> dependences;
    std::optional<WorkArrays> workArrays;
    std::optional<ir::OrRefusal<Mapping>> mapping;
  };

  Known &of(const ir::NestPtr &nest);

  ir::Arithmetic arithmetic;
  const ir::Target &target;
  Answers answers;
  std::map<const ir::Nest *, Known> known;
};

} // namespace looplift::analysis
