// SSE vectors are computed lane by lane.
// RUN: %looplift report --dump=lowered %s -- | FileCheck %s
#include <emmintrin.h>

// CHECK-LABEL: pairs:
// CHECK: {{.*}}[0L] * {{.*}}[0L]
// CHECK: {{.*}}[1L] * {{.*}}[1L]
void pairs(int n, double *a) {
  for (int i = 0; i < n; i += 2) {
    const __m128d x = _mm_loadu_pd(a + i);
    _mm_storeu_pd(a + i, _mm_mul_pd(x, _mm_shuffle_pd(x, x, 1)));
  }
}

// The device has no such approximation.
// CHECK: estimated:{{.*}} [unsupported-construct]
void estimated(int n, float *a) {
  for (int i = 0; i < n; i += 4)
    _mm_storeu_ps(a + i, _mm_rsqrt_ps(_mm_loadu_ps(a + i)));
}
