// Users' text, written into generated code as text.
#pragma once

#include <string>
#include <string_view>

namespace looplift::ir {

/// A C string literal with those bytes. It is safe in a `//` comment too.
std::string literal(std::string_view text);

} // namespace looplift::ir
