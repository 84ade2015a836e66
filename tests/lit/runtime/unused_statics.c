// A compiler drops the static locals of functions that nothing calls. The sites must still link and run.
// RUN: %same_output %t gcc -O1 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
#include <stdio.h>

enum { N = 100 };
static double u[N];
static int noisy;

static unsigned next(void) {
  static unsigned state = 1;
  return state = state * 69069 + 1;
}

static inline void disturb(void) {
  for (int i = 0; i < N; i++) u[i] += next();
}

int main(void) {
  // CHECK: {{^}}[[@LINE+1]]: 1 on the device, 0 on the host
  for (int i = 0; i < N; i++) u[i] += noisy ? next() : i;
  printf("%g\n", u[N - 1]);
}
