// What runs past an exit, other than the threads that test it, must survive what it finds there.
// RUN: %same_output %t gcc -O0 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
#include <stdio.h>

enum { N = 96 };
static double u[N], v[N], w[N], table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static int kind[N], column[N];
static long start[N + 1];

// The loop is cut in two, and the check is in the second part.
// CHECK: [[@LINE+2]]: 1 on the device, 1 on the host, wrap-or-exit
static void in_two_parts(void) {
  for (int i = 1; i < N; i++) {
    u[i] = table[kind[i - 1]] * w[i];
    v[i] += u[i - 1] + u[i];
    if (v[i] * u[i - 1] > 1e6) return;
  }
}

// An inspector meets rows that have no end.
// CHECK: [[@LINE+2]]: 0 on the device, 1 on the host
static void by_rows(const long *first, const int *list, const double *x) {
  for (int i = 0; i < N; i++) {
    if (w[i] > 1e3) return;
    double sum = 0;
    for (long e = first[i]; e < first[i + 1]; e++) sum += x[list[e] / 2 * 2];
    v[i] = sum;
  }
}

// The first part's inspector runs before the one that finds the exit.
// CHECK: [[@LINE+2]]: 0 on the device, 1 on the host, wrap-or-exit
static void two_inspectors(const double *x, const int *list, const int *from) {
  for (int i = 1; i < N; i++) {
    u[i] = x[list[from[i - 1]]];
    if (list[i] < 0) return;
    v[i] += u[i - 1] + u[i] + x[list[i]];
  }
}

int main(void) {
  for (int i = 0; i < N; i++) w[i] = 1 + i % 5, kind[i] = i % 8, column[i] = i * 7 % N;
  in_two_parts();
  w[40] = 1e9, kind[41] = 1 << 29;
  in_two_parts();
  printf("%g %g %g\n", u[40], v[39], v[N - 1]);
  for (int i = 0; i <= N; i++) start[i] = i > 41 ? 1L << 50 : i;
  by_rows(start, column, u);
  printf("%g %g\n", v[39], v[40]);
  column[40] = -1;
  two_inspectors(w, column, kind);
  printf("%g %g\n", u[40], v[39]);
}
