// Work arrays that are allocated anew for each part of a mesh are neither sent nor transposed.
// RUN: %looplift report %s | FileCheck %s
// RUN: env LOOPLIFT_EAGER=1 %same_output %t gcc -O0 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s --check-prefix=RUNS
// RUN: FileCheck %s --check-prefix=MOVED < %t.json
// MOVED: "transpositions": 0,
// MOVED-NOT: {{"(work|corners)"}}
#include <stdio.h>
#include <stdlib.h>

enum { N = 1500 };
static double u[N], v[N];

static void relax(double *work, const double *from, int n) {
  double *half = malloc(n * sizeof *half);
  for (int i = 0; i < n; i++) half[i] = from[i] / 2;
  for (int i = 0; i < n; i++) {
    if (half[i] > 3) work[i] = half[i];
    else work[i] = 1 - half[i];
    if (from[i] < 5) work[i] *= 1.5;
  }
  free(half);
}

static void part(int first, int n, int passes) {
  double *work = malloc(n * sizeof *work);
  double *corners = malloc(8 * n * sizeof *corners);
  // CHECK: fresh_arrays.c:[[@LINE+2]]:{{.*}}one thread for each lane
  // RUNS: {{^}}[[@LINE+1]]: 12 on the device, 0 on the host
  for (int pass = 0; pass < passes; pass++) {
    for (int i = 0; i < n; i++) u[first + i] += v[first + i];
    relax(work, u + first, n);
  }
  for (int i = 0; i < n; i++)
    for (int c = 0; c < 8; c++) corners[8 * i + c] = work[i] + c;
  for (int i = 0; i < n; i++) v[first + i] = corners[8 * i + 1] / corners[8 * i + 7];
  free(corners);
  free(work);
}

// An array whose cells data choose must still be short.
static void reversed(int n) {
  // RUNS-NOT: {{^}}[[@LINE+1]]: 1 on the device
  for (int pass = 0; pass < 3; pass++) {
    double *copy = malloc(2 * n * sizeof *copy);
    for (int i = 0; i < n; i++) copy[2 * i] = u[i], copy[2 * i + 1] = v[i];
    for (int i = 0; i < n; i++) u[i] += copy[2 * i + (v[i] > 0.5)];
    free(copy);
  }
}

int main(void) {
  for (int i = 0; i < N; i++) u[i] = i % 11, v[i] = 0.25;
  for (int step = 0; step < 4; step++) {
    part(0, 700, 1);
    part(700, 300, 3);
    part(1000, 500, 2);
  }
  reversed(N);
  for (int i = 0; i < N; i += 97) printf("%a %a\n", u[i], v[i]);
}
