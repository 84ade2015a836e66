// Why a nest stays on the host. Every reason has a stable name, which users see and look up.
#pragma once

#include "ir/Source.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace looplift::ir {

enum class Reason : std::uint8_t {
#define REASON(Enumerator, Name) Enumerator,
#include "ir/Reasons.def"
};

/// "call-with-effects"
std::string_view nameOf(Reason reason);

struct Refusal {
  Reason reason;
  Location where;    ///< The cause, which may lie in a callee.
  std::string cause; ///< A clause in the user's names: "'trace' calls 'printf'".
};

template <class T> using OrRefusal = std::variant<T, Refusal>;

} // namespace looplift::ir
