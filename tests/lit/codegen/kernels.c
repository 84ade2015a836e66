// Kernels keep the user's names, take subscripts and say where they come from.
// RUN: %looplift report %s --dump=kernels | FileCheck %s
#include <complex.h>

// CHECK:      Out<float> next_cells
// CHECK:      const int j = place.x();
// CHECK:      kernels.c:[[#@LINE+4]]
// CHECK-NEXT: const float slope = now(i + 1, j) - now(i, j);
// CHECK-NEXT: next(i, j) += rate * slope;
void step(float **next, float **now, float rate, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float slope = now[i + 1][j] - now[i][j];
      next[i][j] += rate * slope;
    }
}

// A double complex is one aligned pair, and a name that C++ reserves gives way.
// CHECK: In<ll::Pair16> class_
// CHECK: class_[i + 1].second
void parts(double *out, const double complex *class, int n) {
  for (int i = 0; i < n; i++) out[i] = creal(class[i + 1]) * cimag(class[i + 1]);
}

// A guarded neighbour is not asked for at the edge.
// CHECK: a.reads(ll::Box{ll::atLeast(range, 1)}, ll::Strides{1}, {{[{][{]}}-1}});
void upwind(float *b, const float *a, int n) {
  for (int i = 0; i < n; i++) b[i] = i > 0 ? a[i - 1] : 0;
}
