// Each nest fails a check at its launch. The report names the reason, and with the remedy of
// `looplift explain` the nest runs on the device.
// RUN: %looplift build --emulate gcc -O0 %s -lm -o %t
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_STATS=%t.before %t > /dev/null
// RUN: %looplift report %s --stats=%t.before | FileCheck %s
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_STATS=%t.after %t mended > /dev/null
// RUN: python3 %S/../runtime/Inputs/runs.py %t.after | FileCheck %s --check-prefix=AFTER
// AFTER-COUNT-7: 1 on the device, 0 on the host
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };

// CHECK-DAG: :[[@LINE+2]]:{{.*}}nest has a kernel, but ran on the host: an array that the nest writes overlaps {{.*}} [overlap]
void blur(int n, const double *in, double *out) {
  for (int i = 1; i < n - 1; i++) out[i] = in[i - 1] + in[i + 1];
}

// CHECK-DAG: :[[@LINE+3]]:{{.*}}ran on the host: {{.*}} [wrap-or-exit]
// CHECK-DAG: :[[@LINE+2]]:{{.*}}runs on the device: threads over i; only while 'verbose == 0'
void halve(int n, double *u, int verbose) {
  for (int i = 0; i < n; i++) {
    u[i] /= 2;
    if (verbose) printf("%g\n", u[i]);
  }
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}ran on the host: {{.*}} [shared-cells]
void stripe(int n, int stride, double *u) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) u[i * stride + j] = 0.5 * u[i * stride + j] + i;
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}ran on the host: {{.*}} [dependent-iterations]
void shift(int n, int by, double *u) {
  for (int i = 0; i < n; i++) u[i + by] = 0.5 * u[i];
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}ran on the host: {{.*}} [repeated-cells]
void place(int n, const int *cell, double *u) {
  for (int i = 0; i < n; i++) u[cell[i]] = 0.5 * u[n + cell[i]];
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}ran on the host: {{.*}} [rounding-mode]
void third(int n, double *u) {
  for (int i = 0; i < n; i++) u[i] /= 3;
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}ran on the host: {{.*}} [unfilled-work-array]
void sweep(int n, int filled, int used, double (*u)[N], double *line) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < filled; j++) line[j] = u[i][j] + (j > 0 ? line[j - 1] : 0);
    for (int j = 1; j < used; j++) u[i][j] = line[j] + 0.5 * u[i][j - 1];
  }
}

int main(int argc, char **argv) {
  const int mended = argc > 1;
  double *u = calloc(N * N, sizeof *u), *other = calloc(N, sizeof *other);
  int cell[N];
  for (int i = 0; i < N; i++) cell[i] = (N - 1 - i) / (2 - mended) + rand() % 1;
  blur(N, u, mended ? other : u);
  halve(N, u, !mended);
  stripe(N, mended ? N : N / 2, u);
  shift(N, mended ? N : 1, u);
  place(N, cell, u);
  fesetround(mended ? FE_TONEAREST : FE_UPWARD);
  third(N, u);
  fesetround(FE_TONEAREST);
  sweep(N, mended ? N : N - 1, N, (double (*)[N])u, other);
  printf("%g\n", u[N]);
  return 0;
}
