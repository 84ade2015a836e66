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
    {"acos",  "acosh", "asin", "asinh", "atan",  "atan2", "atanh", "cbrt",  "cos",
     "cosh",  "erf",   "erfc", "exp",   "exp10", "exp2",  "expm1", "hypot", "log",
     "log10", "log1p", "log2", "pow",   "sin",   "sinh",  "tan",   "tanh"});

constexpr std::array loose =
    std::to_array<std::string_view>({"j0", "j1", "jn", "lgamma", "tgamma", "y0", "y1", "yn"});

/// The functions of libm for which the runtime has its own, named as they are and then some more.
constexpr std::array replaced = std::to_array<std::string_view>(
    {"ccosh", "ccos", "cexp", "clog", "cpow", "csinh", "csin", "csqrt", "pow"});

constexpr std::string_view runtime = "looplift::";

std::optional<Accuracy> ofDoubleFunction(std::string_view name) {
  if (llvm::is_contained(exact, name))
    return Accuracy::Exact;
  if (llvm::is_contained(rounded, name))
    return Accuracy::Rounded;
  if (llvm::is_contained(loose, name))
    return Accuracy::Loose;
  return std::nullopt;
}

} // namespace

std::optional<Accuracy> mathFunction(std::string_view name) {
  if (name.starts_with(runtime))
    return libraryName(name) == name ? Accuracy::Exact : Accuracy::Rounded;
  if (const auto accuracy = ofDoubleFunction(name))
    return accuracy;
  return name.ends_with('f') ? ofDoubleFunction(name.substr(0, name.size() - 1)) : std::nullopt;
}

std::string_view libraryName(std::string_view name) {
  if (name.starts_with(runtime))
    for (const std::string_view original : replaced)
      if (name.substr(runtime.size()).starts_with(original))
        return original;
  return name;
}

} // namespace looplift::ir
