// Kernels flush denormals only in a program that can set that mode.
// RUN: %looplift report %s --dump=flush -- -DSETS | FileCheck %s
// RUN: %looplift report %s --dump=flush | not grep least

// CHECK: b(i) = {{.*}}flushed({{.*}}a(i){{.*}}least
void add(int n, float *b, const float *a, float c) {
  for (int i = 0; i < n; i++) b[i] = a[i] + c;
}

#ifdef SETS
#include <xmmintrin.h>
void start(void) { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }
#endif
