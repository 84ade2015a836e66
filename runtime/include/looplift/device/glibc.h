// Functions of libm that give the bits of glibc's, on an x86-64 processor with fused multiply-add.
//   u[i] = exp(-k * u[i]);     CUDA's exp gives another last bit now and then, and steps magnify it
// Neither library rounds correctly, so these make glibc's roundings: they have its tables and
// polynomials, and fuse the operations that its compiler fused. No sum or product here may be
// reordered, and the compiler must fuse nothing itself.
//
// Each is overloaded for float and double. A NaN's sign and payload, errno and the exception flags
// are not reproduced. hostLibmMatches() says whether the running program's libm is such a glibc.
#pragma once

#include "looplift/device/glibc/cbrt.h"
#include "looplift/device/glibc/complex.h"
#include "looplift/device/glibc/exp.h"
#include "looplift/device/glibc/hyperbolic.h"
#include "looplift/device/glibc/hypot.h"
#include "looplift/device/glibc/log.h"
#include "looplift/device/glibc/pow.h"
#include "looplift/device/glibc/sincos.h"

namespace looplift {

/// `folds`: the exponent is 2 or -1, and the user's compiler knows it.
template <class T> LOOPLIFT_ARITHMETIC T powUnlessFolded(T x, T exponent, bool folds) {
  return !folds ? glibc::pow(x, exponent) : exponent == 2 ? x * x : 1 / x;
}

} // namespace looplift
