// An array of structs is transposed, unless it is gathered from.
// RUN: %looplift report %s --dump=records | FileCheck %s

struct body {
  double x, y, z, mass;
};

// CHECK-LABEL: {{^}}falls:
// CHECK: array p of double, structs of 4 words
void falls(struct body *p, int n) {
  for (int i = 0; i < n; i++) p[i].z -= p[i].mass;
}

// CHECK-LABEL: {{^}}gathers:
// CHECK-NOT: structs of
void gathers(double *to, struct body *p, int *near, int n) {
  for (int i = 0; i < n; i++) to[i] = p[near[i]].x + p[near[i]].y;
}
