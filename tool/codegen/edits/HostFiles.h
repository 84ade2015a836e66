// Writes the user's sources again with their sites, scopes and guards.
//   solver/main.c includes "grid.h", which gets a guard:   host/solver/main.c, host/solver/grid.h
// A source is rewritten if it or anything that it includes changes. All of the user's headers that
// it includes go with it, and name each other by relative paths, so no original can be picked up.
#pragma once

#include "guards/Guards.h"
#include "guards/SiteText.h"
#include "ir/HostProgram.h"

#include <map>
#include <string>
#include <vector>

namespace looplift::codegen {

struct HostFiles {
  /// Text by path, relative to the output folder.
  std::map<std::string, std::string> files;
  /// One a source: the path that is compiled in its place. Empty if the plain object serves.
  std::vector<std::string> sources;
};

/// Changes nothing if there is neither a launch nor a guard, or if the guards have failed.
HostFiles emitHost(const ir::HostProgram &program, const guards::SiteTexts &sites,
                   const guards::Guards &guards);

} // namespace looplift::codegen
