// The pure functions that kernels and launch code may call.
#pragma once

#include "ir/Expr.h"

namespace looplift::ir {

enum class Intrinsic : std::uint8_t {
#define INTRINSIC(Enumerator, Form, Name, Accuracy, Library) Enumerator,
#include "ir/Intrinsics.def"
};

enum class Accuracy : std::uint8_t {
  Exact,   ///< The device gives the host's bits: sqrt, floor, fmod.
  Glibc,   ///< The same, if the host's libm is the one that looplift/device/glibc.h follows.
  Rounded, ///< The device is within a few ulps of the host: CUDA's sin and pow.
  Loose,   ///< The device may be further off, as near a zero of lgamma or j0.
};

struct IntrinsicFacts {
  enum class Form : std::uint8_t {
    Libm,          ///< Its name gets an `f` if it takes a float.
    Runtime,       ///< In the runtime's namespace.
    Typed,         ///< The same, with the type of its result as a template argument.
    RealPart,      ///< In the runtime's namespace: half of a complex function of libm.
    ImaginaryPart, ///< The other half.
    Plain,         ///< Called by its name alone.
  };

  Form form;
  std::string_view name;
  Accuracy accuracy;
  /// The function of libm that the user called, if any: "clog" for "clogReal".
  std::string_view library;
};

const IntrinsicFacts &factsOf(Intrinsic function);
/// A function of libm that takes and returns only numbers, by its C name: "sin" or "sinf".
std::optional<Intrinsic> libmFunction(std::string_view name);
/// The real and the imaginary part of a complex function of libm, by its name for double.
std::optional<std::pair<Intrinsic, Intrinsic>> complexFunction(std::string_view name);
/// The one that stands for the same function of libm and gives glibc's bits, if there is one.
std::optional<Intrinsic> glibcTwinOf(Intrinsic function);

Expr call(Intrinsic function, Type type, std::vector<Expr> arguments);
/// Empty unless it is a Call.
std::optional<Intrinsic> calleeOf(Expr expr);
/// Of a Call, without a namespace: "sinf".
std::string calleeName(Expr call);
/// Of a Call, the function of libm that it stands for: "cexpf". Empty if there is none.
std::string libraryName(Expr call);

} // namespace looplift::ir
