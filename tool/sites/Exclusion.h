// What --skip and --only leave on the host.
#pragma once

#include "ir/Options.h"
#include "ir/Refusal.h"

#include <optional>

namespace looplift::sites {

/// For the text from `where` to the end of `endLine`.
std::optional<ir::Refusal> exclusionOf(const ir::Location &where, unsigned endLine,
                                       const ir::Options &options);

} // namespace looplift::sites
