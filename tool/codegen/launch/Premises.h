// The part of a launch function that gives its arrays' footprints, runs its inspectors and makes
// its checks.
#pragma once

#include "codegen/cuda/Kernel.h"
#include "codegen/launch/SharedValues.h"

namespace looplift::codegen {

/// Whether it has inspectors, and the runtime decides whether they run.
bool mayInspect(const ir::SiteIR &site);
/// Whether the site tries again when its boxes prove too coarse, or its guesses wrong.
bool mayRetry(const ir::SiteIR &site);
/// What tells the runtime of inspectors that it decides on.
Code announceInspectors(const ir::SiteIR &site);

class PremiseCode {
public:
  /// Counts its values in `shared`.
  PremiseCode(const ir::SiteIR &site, Host &host, SharedValues &shared);

  Codes build();

private:
  void findRecalled();
  Code spellTouch(const ir::Touch &touch, const SharedValues &values, Codes &before);
  Codes spellTouches(const std::vector<const ir::Touch *> &some, const SharedValues &values);
  void addChecks(bool ofFootprints, Codes &code);
  Codes spellRecalled();
  Codes spellInspectors();

  const ir::SiteIR &site;
  Host &host;
  Spelling &spell;
  SharedValues &shared;
  std::vector<ir::Check> checks;
  /// Those that every launch gives, and those of arrays that give theirs only when a value that
  /// they depend on has changed.
  std::vector<const ir::Touch *> touches;
  std::vector<const ir::Touch *> recalled;
  /// For such an array: those values, and the flag that says that one has.
  std::map<ir::Array, ir::ExprSet> keys;
  std::map<ir::Array, Code> outdated;
  Code inspecting;
};

} // namespace looplift::codegen
