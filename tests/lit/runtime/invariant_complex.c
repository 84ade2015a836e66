// A complex function that launch code evaluates has the library's bits.
// RUN: %same_output %t gcc %s -lm
#include <complex.h>
#include <stdio.h>

enum { N = 64 };
static double u[N], v[N];

static void fill(double a, double b) {
  for (int i = 0; i < N; i++) u[i] = (i + 1) * creal(clog(CMPLX(a, b)));
  const double factor = cimag(cpow(CMPLX(a, b), 2.5));
  for (int i = 0; i < N; i++) v[i] = (i + 1) * factor;
}

int main(void) {
  for (int k = 0; k < 100; k++) {
    fill(0.6 + 0.01 * k, 0.3);
    printf("%a %a\n", u[0], v[0]);
  }
}
