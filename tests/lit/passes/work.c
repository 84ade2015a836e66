// Work is counted from the bounds, and neighbours cost their bytes once.
// RUN: %looplift report %s --dump=work | FileCheck %s

// CHECK-LABEL: {{^}}neighbours:
// CHECK-NEXT: operations: 4 * volumeOf(Box(sweep(0, n)))
// CHECK: bytes: 16 *
void neighbours(double *b, double *a, int n) {
  for (int i = 0; i < n; i++) b[i] = a[i + 1] + a[i];
}

// CHECK-LABEL: {{^}}strangers:
// CHECK: bytes: 24 *
void strangers(double *b, double *a, double *c, int n) {
  for (int i = 0; i < n; i++) b[i] = a[i + 1] + c[i];
}

// A call costs many operations, unless a branch may skip it.
// CHECK-LABEL: {{^}}calls:
// CHECK-NEXT: operations: 42 *
// CHECK-LABEL: {{^}}rare_calls:
// CHECK-NEXT: operations: 19 *
double exp(double);
void calls(double *a, int n) {
  for (int i = 0; i < n; i++) a[i] = exp(a[i]);
}
void rare_calls(double *a, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] < 0) a[i] = exp(a[i]);
}

// Each trip waits 6 cycles for the last. With equal trips the compiler may do four at once.
// CHECK-LABEL: {{^}}chain:
// CHECK: operations: 20 * {{.*}}k_trips
// CHECK: sampled k_trips, at first 16
// CHECK-LABEL: {{^}}equal_chains:
// CHECK: operations: 5 * volumeOf(Box(sweep(0, n), sweep(0, steps)))
// CHECK-NOT: sampled
void chain(double *a, int *steps, int n, double r) {
  for (int i = 0; i < n; i++) {
    double x = a[i];
    for (int k = 0; k < steps[i]; k++) x = r * x * (1 - x);
    a[i] = x;
  }
}
void equal_chains(double *a, int steps, int n, double r) {
  for (int i = 0; i < n; i++) {
    double x = a[i];
    for (int k = 0; k < steps; k++) x = r * x * (1 - x);
    a[i] = x;
  }
}

// CHECK-LABEL: {{^}}scatter:
// CHECK: further launches: 10
// CHECK-NEXT: repeated: 100 * volumeOf(Box(sweep(0, n)))
// CHECK-NEXT: inspected: {{[1-9][0-9]*}} * volumeOf(Box(sweep(0, n)))
void scatter(double *density, int *cell, double *weight, int n) {
  for (int p = 0; p < n; p++) density[cell[2 * p]] += weight[p];
}

// Each of a row's threads finds the row's scale again.
// CHECK-LABEL: {{^}}repeats:
// CHECK: repeated: {{[1-9]}} * volumeOf(Box(sweep(0, 8), sweep(0, 8), sweep(0, n)))
void repeats(double *b, double *a, int n) {
  for (int i = 0; i < 8; i++) {
    double scale = 0;
    for (int k = 0; k < 8; k++) scale += a[i * 8 + k];
    for (int j = 0; j < n; j++) b[i * n + j] *= scale;
  }
}

// The few long threads of one nest may take longer than the many of the other.
// CHECK-LABEL: {{^}}channels:{{.*}} to
// CHECK: span: {{.*}}length
void channels(double *state, double *image, int length, int n) {
  for (int c = 0; c < 64; c++)
    for (int k = 0; k < length; k++) state[c] = 0.5 * state[c] + 1;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) image[i * n + j] = i + j;
}

// The host cannot sample lengths that an earlier nest of the site has yet to store.
// CHECK-LABEL: {{^}}later:{{.*}} to
// CHECK-NOT: sampled
// CHECK: launch
void later(double *a, int *steps, int n) {
  for (int i = 0; i < n; i++) steps[i] = i % 100;
  for (int i = 0; i < n; i++)
    while (a[i] < steps[i]) a[i] *= 2;
}

// The neighbours of a particle are those of others too, so they count once for each particle.
// CHECK-LABEL: {{^}}partners:
// CHECK-NOT: bytes: 12 *{{.*}}_trips
// CHECK: bytes: 4 *{{.*}}_trips
// CHECK-NOT: bytes: 12 *{{.*}}_trips
void partners(int n, const int *count, int (*near)[64], const double *x, double *f) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = 0; k < count[i]; k++) sum += x[near[i][k]];
    f[i] = sum;
  }
}
