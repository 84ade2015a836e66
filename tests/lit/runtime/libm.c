// Calls to libm keep the plain build's bits where the compiler works them out itself, and where the
// host's library is another. The arguments are some for which libm's result is not the nearest.
// RUN: %same_output %t gcc -O2 %s -lm && FileCheck %s --check-prefixes=CHECK,KNOWN < %t.json
// RUN: env GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4 %same_output %t gcc -O2 %s -lm
// RUN: FileCheck %s --check-prefix=OTHER < %t.json
// RUN: %same_output %t gcc -O0 %s -lm && FileCheck %s < %t.json && not grep -E 'other-libm|folded-call' %t.json
// RUN: %looplift explain other-libm && %looplift explain folded-call
#include <math.h>
#include <stdio.h>

enum { N = 8192 };
static double x[N], y[N];
static double rate = 0x1.177c06p3;

__attribute__((noinline)) static void show(void) {
  unsigned long hash = 0;
  for (unsigned byte = 0; byte < sizeof y; byte++)
    hash = hash * 1099511628211UL + ((unsigned char *)y)[byte];
  printf("%lx\n", hash);
}

__attribute__((noipa)) static double raised(double base, double exponent) {
  return pow(base, exponent);
}

int main(int count, char **words) {
  double two = 2, top = 0x1.72aa9ep1;
  double unknownTwo = count + 1, unknownTop = top * count;
  for (int i = 0; i < N; i++) x[i] = 1 + i / 1013.0;
  show();
  // CHECK: "line": [[#@LINE+2]], {{.*}} "device_runs": 1
  // OTHER: "line": [[#@LINE+1]], {{.*}} "host_reason": "other-libm"
  for (int i = 0; i < N; i++) y[i] = exp(x[i]);
  show();
  // CHECK: "line": [[#@LINE+1]], {{.*}} "device_runs": 1
  for (int i = 0; i < N; i++) y[i] = pow(x[i], two);
  show();
  // CHECK: "line": [[#@LINE+1]], {{.*}} "device_runs": 1
  for (int i = 0; i < N; i++) y[i] = pow(x[i], unknownTwo);
  show();
  // CHECK: "line": [[#@LINE+1]], {{.*}} "device_runs": 1
  for (int i = 0; i < N; i++) y[i] = sin(x[i] > unknownTop ? unknownTop : x[i]);
  show();
  // KNOWN: "line": [[#@LINE+1]], {{.*}} "host_reason": "folded-call"
  for (int i = 0; i < N; i++) y[i] = sin(x[i] > top ? top : x[i]);
  show();
  // KNOWN: "line": [[#@LINE+1]], {{.*}} "host_reason": "folded-call"
  for (int i = 0; i < N; i++) y[i] = raised(x[i], two);
  show();
  for (int i = 0; i < N; i++) y[i] = pow(x[i], -1);
  show();
#ifndef __OPTIMIZE__
  for (int i = 0; i < N; i++) y[i] = raised(x[i], -1);
  show();
#else
  // KNOWN: "line": [[#@LINE+1]], {{.*}} "host_reason": "folded-call"
  for (int i = 0; i < N; i++) y[i] = x[i] * exp(rate);
  show();
#endif
}
