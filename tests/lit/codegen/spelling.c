// Code that C++ would misread or reject if it were printed part by part.
// RUN: %same_output %t gcc -O1 %s -lm
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 300 };
static float a[N], b[N], c[N];
static long long nearest[N];

static float climb(float x) {
  for (int k = 0; k < 5; k++) {
    x = x / 2 + k;
    if (x > 6) return x;
  }
  return -x;
}

// One kernel has two labels.
void fused(void) {
  for (int i = 0; i < N; i++) b[i] = climb(a[i]);
  for (int i = 0; i < N; i++) c[i] = climb(-a[i]);
}

void rounded(void) {
  for (int i = 0; i < N; i++) nearest[i] = llround(a[i]) < 9 ? llround(a[i]) : 9;
}

// The subscript is no int.
__attribute__((noinline)) void far(char *p, int first, int limit) {
  for (int i = first; i < limit; i++) p[i + 2000000000L] = i % 7 + 1;
}

int main(void) {
  for (int i = 0; i < N; i++) a[i] = i * 0.1f;
  fused();
  rounded();
  static char bytes[N];
  far((char *)((size_t)bytes - 2200000000L), 200000000, 200000000 + N);
  printf("%g %g %lld %lld %d\n", b[7], c[200], nearest[20], nearest[200], bytes[5]);
}
