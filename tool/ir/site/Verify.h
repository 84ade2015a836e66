// Checks a site after each pass, so that a fault shows where it arises and not as a wrong answer.
// It looks at types, at definitions before uses, at cells and their ranks, at parallel loops and
// reductions, and that every buffer of a kernel has a footprint or room.
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::ir {

class Verifier {
public:
  /// What is wrong, if anything. It does not look at a nest again that it has seen.
  std::optional<std::string> findFault(const SiteIR &site);

private:
  struct Seen {
    NestPtr nest;
    ExprSet parameters;
    std::set<Array> arrays;
    /// Some load still has an address that is no cell.
    bool hasAddresses = false;
  };

  const Seen &look(const NestPtr &nest);
  void check(const SiteIR &site);

  std::map<const Nest *, Seen> seen;
};

} // namespace looplift::ir
