// A power that is the same for a whole launch has the host's bits, whether or not gcc folds it.
// RUN: %same_output %t gcc -O0 %s -lm
// RUN: %same_output %t gcc -O2 %s -lm
#include <math.h>
#include <stdio.h>

enum { N = 64 };
static double u[N], v[N], w[N];

__attribute__((noinline, noclone)) double power(double x, double e) { return pow(x, e); }

__attribute__((noinline, noclone)) void fill(double x) {
  int p = 2;
  fflush(stdout);
  for (int i = 0; i < N; i++) {
    u[i] = (i + 1) * power(x, 2);
    v[i] = (i + 1) * pow(x, p);
    w[i] = (i + 1) * pow(x, -1);
  }
}

int main(void) {
  for (int k = 1; k < 5000; k++) {
    fill(0.6 + k * 1.3e-3 / 7);
    printf("%a %a %a\n", u[0], v[0], w[0]);
  }
}
