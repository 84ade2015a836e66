// Results that are costly to make again, kept by everything that they depend on.
// An entry appears in one step and carries a checksum, so a killed build, a full disk or a second
// build can only cause a miss. A folder that another user could write to is not used.
#pragma once

#include "driver/cache/Fields.h"
#include "driver/system/Files.h"

#include <functional>
#include <optional>
#include <string>

namespace looplift::driver::cache {

/// $LOOPLIFT_CACHE, else `looplift` in the user's cache folder. Empty if it is not usable.
const std::optional<Path> &folder();

std::optional<std::string> find(const Fields &key);
/// Does nothing if the entry cannot be written.
void store(const Fields &key, std::string_view value);
std::string findOrMake(const Fields &key, const std::function<std::string()> &make);

/// Now and then removes the entries that were used longest ago.
void trim();

} // namespace looplift::driver::cache
