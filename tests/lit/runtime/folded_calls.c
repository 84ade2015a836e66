// gcc rounds a call correctly if it finds its argument's value, and libm may not.
// RUN: gcc -O2 %s -lm -o %t.plain && %t.plain > %t.expected
// RUN: %looplift build --emulate --fp=exact gcc -O2 %s -lm -o %t.lifted
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_STATS=%t.json %t.lifted | diff - %t.expected
// RUN: FileCheck %s < %t.json
// CHECK: "launches": {{[1-9]}}
#include <math.h>
#include <stdio.h>

enum { N = 1000 };
static double u[N];

int main(void) {
  double beta = 0.7, volume = 0.3, rate = 0.5;
  float depth = 2.2f;
  puts("start");
  for (int i = 0; i < N; i++) u[i] = (i + 1) * sinh(beta);
  printf("%a\n", u[0]);
  for (int i = 0; i < N; i++) u[i] = (i + 1) * cbrt(volume) + tanhf(depth) * erf(rate);
  printf("%a\n", u[0]);
  for (int i = 0; i < N; i++) u[i] = (i + 1) * exp(-rate);
  printf("%a\n", u[0]);
}
