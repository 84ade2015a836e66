// What the text of a site is, which decides how it is wrapped.
#pragma once

#include <cstdint>

namespace looplift::ir {

enum class SiteForm : std::uint8_t {
  Statement,
  /// A call whose value an expression uses: `std::reduce(first, last)` in `mean = ... / n`.
  Value,
  /// A vector of which a new one is to be a copy: `u` in `State half = u`. The site follows it.
  Copy,
};

} // namespace looplift::ir
