// Kernels flush denormals as the host does, in each mode, and what a compiler might do otherwise
// stays on the host. The operands are random numbers near the limit, and the hard cases there.
// RUN: gcc -O2 %s -o %t.plain -lm && %looplift build --emulate gcc -O2 %s -o %t -lm
// RUN: export LOOPLIFT_STATS=%t.json
// DEFINE: %{compare} = %t.plain $mode > %t.expected && %t $mode | diff %t.expected - && FileCheck %s < %t.json
// RUN: mode=0 && %{compare} && not grep rounding-mode %t.json
// RUN: mode=0x8000 && %{compare} --check-prefixes=CHECK,RESULTS,FLUSH
// RUN: mode=0x0040 && %{compare} --check-prefixes=CHECK,OPERANDS,FLUSH
// RUN: mode=0x8040 && %{compare} --check-prefixes=CHECK,BOTH,FLUSH

// A program that never sets the mode pays nothing.
// RUN: %looplift report %s --dump=kernels -- -O2 -DNEVER | not grep 'll::flush'
// Nor do kernels follow the mode where threads may each have their own.
// RUN: %looplift report %s --dump=kernels -- -O2 -fopenmp | not grep 'll::flush'
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 4096, K = 6 };
static float a[N], b[N], m[N], f[K][N];
static double c[N], d[N], n[N], g[K][N];

__attribute__((noinline)) static void show(double number) {
  unsigned long hash = 0;
  for (unsigned byte = 0; byte < sizeof f; byte++)
    hash = hash * 1099511628211UL + ((unsigned char *)f)[byte];
  for (unsigned byte = 0; byte < sizeof g; byte++)
    hash = hash * 1099511628211UL + ((unsigned char *)g)[byte];
  printf("%lx %a\n", hash, number);
}

static double near(double size, int spread) {
  const double sign = rand() % 2 ? 1 : -1;
  const int shift = rand() % (2 * spread + 1) - spread;
  return sign * ldexp(size * (1 + (rand() % 9 - 4) * 0x1p-24 + (rand() % 5 - 2) * 0x1p-53), shift);
}

int main(int count, char **words) {
  for (int i = 0; i < N; i++) {
    const int spread = i % 3 * 4;
    a[i] = near(FLT_MIN, spread), b[i] = near(FLT_MIN, spread), m[i] = near(1, spread);
    c[i] = near(DBL_MIN, spread), d[i] = near(DBL_MIN, spread), n[i] = near(1, spread);
  }
#ifndef NEVER
  const unsigned mode = 0x1f80 | strtol(words[1], 0, 0);
  __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory");
#endif
  // CHECK: "line": [[#@LINE+1]], {{.*}} "device_runs": 1
  for (int i = 0; i < N; i++) {
    f[0][i] = a[i] + b[i], g[0][i] = c[i] - d[i];
    f[1][i] = a[i] * m[i], g[1][i] = c[i] * n[i];
    f[2][i] = a[i] / m[i], g[2][i] = c[i] / n[i];
    f[3][i] = (a[i] - b[i]) * 1e9f + a[i] * m[i], g[3][i] = (c[i] + d[i]) * 1e9 - c[i] / n[i];
    f[4][i] = n[i] * FLT_MIN, g[4][i] = a[i];
    f[5][i] = (a[i] < b[i]) + 2 * (c[i] == 0) + 4 * !b[i], g[5][i] = floor(c[i]) + ceilf(a[i]);
  }
  show(0);
  // CHECK: "line": [[#@LINE+1]], {{.*}} "device_runs": 1
  for (int i = 0; i < N; i++) {
    f[0][i] = sqrtf(fabsf(a[i])), g[0][i] = sqrt(fabs(c[i]));
    f[1][i] = expf(-87.3365f + m[i] / 8), g[1][i] = exp(-708.396 + n[i] / 8);
    f[2][i] = sinf(a[i]), g[2][i] = sin(c[i]);
    f[3][i] = cosf(b[i]), g[3][i] = cos(d[i]) * exp(c[i]);
    f[4][i] = -a[i], g[4][i] = copysign(c[i], n[i]);
  }
  show(0);
  double squares = 0, wide = 0, mixed = 0, peak = 0;
  // CHECK: "line": [[#@LINE+1]], {{.*}} "device_runs": 1
  for (int i = 0; i < N; i++) {
    const double root = n[i] * 0x1p-514;
    squares += root * root;
    wide += a[i];
  }
  show(squares + wide * 0x1p-850);
  // CHECK: "line": [[#@LINE+1]], {{.*}} "device_runs": 1
  for (int i = 0; i < N; i++)
    if (fabs(c[i]) / 1024 > peak) peak = fabs(c[i]) / 1024;
  show(peak);
  // FLUSH: "line": [[#@LINE+1]], {{.*}} "host_reason": "rounding-mode"
  for (int i = 0; i < N; i++) mixed += c[i];
  show(mixed);
  double one = 1;
  // FLUSH: "line": [[#@LINE+1]], {{.*}} "host_reason": "rounding-mode"
  for (int i = 0; i < N; i++) g[0][i] = c[i] * one;
  show(0);
  // RESULTS: "line": [[#@LINE+3]], {{.*}} "device_runs": 1
  // OPERANDS: "line": [[#@LINE+2]], {{.*}} "host_reason": "rounding-mode"
  // BOTH: "line": [[#@LINE+1]], {{.*}} "host_reason": "rounding-mode"
  for (int i = 0; i < N; i++) f[0][i] = a[i] < b[i] ? a[i] : b[i];
  show(0);
  // RESULTS: "line": [[#@LINE+3]], {{.*}} "device_runs": 1
  // OPERANDS: "line": [[#@LINE+2]], {{.*}} "host_reason": "rounding-mode"
  // BOTH: "line": [[#@LINE+1]], {{.*}} "device_runs": 1
  for (int i = 0; i < N; i++) {
    const float sum = a[i] + b[i];
    f[0][i] = sum < 0 ? 0 : sum;
    g[0][i] = log(fabs(c[i] * n[i]));
  }
  show(0);
}
