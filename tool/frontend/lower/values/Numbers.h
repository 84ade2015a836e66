// Arithmetic that needs no syntax: the operators of complex numbers, and the C library's functions.
//   z * 2.0          two multiplications: gcc never gives the real operand an imaginary zero
//   pow(x, 2)        x * x, as an optimising compiler folds it
//   fmax(a, b)       looplift::maximum(a, b), which picks glibc's zero
#pragma once

#include "frontend/lower/values/Code.h"
#include "frontend/lower/values/Place.h"
#include "ir/Intrinsic.h"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace looplift::frontend::lower {

/// Whether the user's compiler turns a pow of a constant exponent into arithmetic.
enum class Folding : std::uint8_t { Never, Perhaps, Always };

/// C's integer promotion.
ir::Expr promoted(ir::Expr number);

/// +, -, *, /, == or != on parts of one type. Either operand may be real.
Value complexOperation(Code &code, ir::Op op, Value left, Value right);

/// A function of <math.h> or <complex.h> that takes and returns only numbers, by its C name.
/// `result` is the type of the result or of its parts.
std::optional<Value> mathCall(Code &code, llvm::StringRef name, ir::Type result,
                              llvm::ArrayRef<Value> arguments, Folding folding);

/// `bytes / size`, if the expression shows that nothing remains; else null.
ir::Expr dividedExactly(ir::Expr bytes, std::int64_t size);

/// The function of libm for the type of its first argument: "sin" or "sinf".
ir::Expr realCall(ir::Intrinsic function, std::vector<ir::Expr> arguments);

} // namespace looplift::frontend::lower
