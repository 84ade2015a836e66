// The pure functions that a kernel may call.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace looplift::ir {

enum class Accuracy : std::uint8_t {
  Exact,   ///< The device gives the host's bits: sqrt, floor, fmod.
  Rounded, ///< The device is within a few ulps of the host: sin, pow.
  Loose,   ///< The device may be further off, as near a zero of lgamma or j0.
};

/// For a function of libm by its C name ("sin", "sinf") that takes and returns only numbers, or
/// one of the runtime's looplift/device/arithmetic.h by its qualified name. Empty for any other.
std::optional<Accuracy> mathFunction(std::string_view name);
/// The function of libm that the user called: "clog" for "looplift::clogReal".
std::string_view libraryName(std::string_view name);

} // namespace looplift::ir
