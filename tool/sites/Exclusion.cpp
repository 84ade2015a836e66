#include "sites/Exclusion.h"

#include <algorithm>

namespace looplift::sites {

std::optional<ir::Refusal> exclusionOf(const ir::Location &where, unsigned endLine,
                                       const ir::Options &options) {
  const auto names = [&](const ir::LineFilter &place) {
    return (where.file == place.file || where.file.ends_with("/" + place.file)) &&
           (place.line == 0 || (where.line <= place.line && place.line <= endLine));
  };
  if (std::ranges::any_of(options.skip, names))
    return ir::Refusal{ir::Reason::Skipped, where, "--skip names it"};
  if (!options.only.empty() && std::ranges::none_of(options.only, names))
    return ir::Refusal{ir::Reason::Skipped, where, "--only does not name it"};
  return std::nullopt;
}

} // namespace looplift::sites
