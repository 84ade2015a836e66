// What a launch, and the translator, must know of the libm that the running program has.
//   y[i] = exp(x[i]);     glibc rounds otherwise on a processor without fused multiply-add, and so
//                         may another release, or a library that is linked or loaded before it
//   y[i] *= exp(-0.3);    gcc works this out itself, and rounds correctly where libm may not
// Functions go by their names in C: "exp", "cosf", "sincos", "cexp". Nothing here changes errno or
// raises a flag.
#pragma once

namespace looplift {

/// Whether it is the function that device/glibc.h follows, on a sample with arguments that are
/// known to tell libraries apart. The first call for a function takes a few milliseconds.
__attribute__((visibility("hidden"))) bool hostLibmMatches(const char *function);

/// Whether its result for these arguments is the correctly rounded one. A complex argument takes
/// two places. False if the library has no finer function to compare with.
__attribute__((visibility("hidden"))) bool isNearest(const char *function, double a, double b = 0,
                                                     double c = 0, double d = 0);

} // namespace looplift
