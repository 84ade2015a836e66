#include "ir/Refusal.h"

#include <array>

namespace looplift::ir {

std::string_view nameOf(Reason reason) {
  static constexpr std::array names{
#define REASON(Enumerator, Name) std::string_view(Name),
#include "ir/Reasons.def"
  };
  return names.at(static_cast<std::size_t>(reason));
}

} // namespace looplift::ir
