// Limits of floating-point type cost neither fusion nor tiles.
// RUN: %looplift report %s --dump=plan | FileCheck %s

#define INTERIOR for (int i = edge; i < n - edge; i++) for (int j = edge; j <= n - edge - 0.5; j++)

// CHECK-LABEL: site looplift_step_{{.*}}_to_
// CHECK: kernel; 4 x {{.}} cells a thread
// CHECK-NEXT: box
// CHECK-NEXT: line [[#@LINE+3]]: threads over j, i
// CHECK-NEXT: line [[#@LINE+3]]: threads over j, i
void step(float **ex, float **ey, float **h, double n, double edge) {
  INTERIOR ex[i][j] += h[i][j] - h[i][j - 1];
  INTERIOR ey[i][j] -= h[i][j] - h[i - 1][j];
}

struct grid { double length, dx, *u; };

// CHECK-LABEL: site looplift_members_
// CHECK: line [[#@LINE+2]]: threads over i
void members(struct grid *g) {
  for (long i = 0; i <= g->length / g->dx; i++) g->u[i] *= 2;
}
