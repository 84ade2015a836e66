#include "ir/Math.h"

#include <llvm/ADT/STLExtras.h>

#include <array>

namespace looplift::ir {
namespace {

constexpr std::array exact = std::to_array<std::string_view>(
    {"ceil",      "copysign",  "fabs",    "fdim",  "floor",  "fma",    "fmod",
     "ldexp",     "llrint",    "llround", "logb",  "lrint",  "lround", "nearbyint",
     "nextafter", "remainder", "rint",    "round", "scalbn", "sqrt",   "trunc"});

constexpr std::array rounded = std::to_array<std::string_view>(
    {"acos", "acosh", "asin", "asinh", "atan",   "atan2", "atanh", "cbrt",  "cos",
     "cosh", "erf",   "erfc", "exp",   "exp10",  "exp2",  "expm1", "hypot", "j0",
     "j1",   "jn",    "log",  "log10", "lgamma", "log1p", "log2",  "pow",   "sin",
     "sinh", "tan",   "tanh", "y0",    "y1",     "yn",    "tgamma"});

std::optional<Accuracy> ofDoubleFunction(std::string_view name) {
  if (llvm::is_contained(exact, name))
    return Accuracy::Exact;
  if (llvm::is_contained(rounded, name))
    return Accuracy::Rounded;
  return std::nullopt;
}

} // namespace

std::optional<Accuracy> mathFunction(std::string_view name) {
  if (name.starts_with("looplift::"))
    return name.starts_with("looplift::complexRoot") ? Accuracy::Rounded : Accuracy::Exact;
  if (const auto accuracy = ofDoubleFunction(name))
    return accuracy;
  return name.ends_with('f') ? ofDoubleFunction(name.substr(0, name.size() - 1)) : std::nullopt;
}

} // namespace looplift::ir
