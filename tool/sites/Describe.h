// How a planned nest is named and described to the user.
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::sites {

/// A nest by its lines, as the statistics and reports name it.
struct NestName {
  ir::Location where;
  unsigned endLine = 0;

  auto operator<=>(const NestName &) const = default;
};

/// The nest's own loop, and those that it has taken in from other functions.
std::vector<NestName> namesOf(const ir::Nest &nest);

/// "threads over k, j, i; sum into 'mass'"
std::string describe(const ir::Nest &nest);

/// For --dump=plan: its launches, boxes and nests, a line each.
std::string summarise(const ir::SiteIR &site);

} // namespace looplift::sites
