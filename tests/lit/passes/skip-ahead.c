// A loop with threads finds its generator's state by skipping ahead, if data has no part in it.
// RUN: %looplift report %s --dump=skip-ahead | FileCheck %s

// CHECK-LABEL: {{^}}twice:
// CHECK: for i
// CHECK-NEXT: seed = (unsigned)skipAhead((unsigned long)seed_1, 25UL, 6UL, (unsigned long)i, 0UL)
// CHECK-NOT: skipAhead
// CHECK: for k
// CHECK-NOT: skipAhead
void twice(int n, float *u, unsigned seed) {
  for (int i = 0; i < n; i++) {
    seed = seed * 5 + 1;
    for (int k = 0; k < n; k++) u[i] = u[i] * u[i] + seed;
    seed *= 5;
    seed++;
  }
}

// CHECK-LABEL: {{^}}by_data:
// CHECK-NOT: skipAhead
void by_data(int n, float *u, unsigned seed) {
  for (int i = 0; i < n; i++)
    if (u[i] > 0) u[i] = seed = seed * 5 + 1;
}

// The product wraps before the remainder is taken.
// CHECK-LABEL: {{^}}overflows:
// CHECK-NOT: skipAhead
void overflows(int n, float *u, unsigned seed) {
  for (int i = 0; i < n; i++) u[i] = seed = seed * 48271 % 2147483647;
}
