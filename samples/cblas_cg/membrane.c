/* A clamped membrane sags under a load: Poisson's equation by conjugate gradients, with the vector
   work left to CBLAS.     membrane [points a side] [most iterations] */
#include <cblas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void apply(int n, const double *p, double *q) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      const int c = i * n + j;
      q[c] = 4 * p[c] - p[c - 1] - p[c + 1] - p[c - n] - p[c + n];
    }
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 2048, most = argc > 2 ? atoi(argv[2]) : 10000;
  const int size = n * n;
  const double h = 1.0 / (n - 1);
  double *u = calloc(size, sizeof *u), *r = calloc(size, sizeof *r);
  double *p = calloc(size, sizeof *p), *q = calloc(size, sizeof *q);

  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      r[i * n + j] = h * h * (1 + i * h);
  cblas_dcopy(size, r, 1, p, 1);
  double rr = cblas_ddot(size, r, 1, r, 1);
  const double enough = 1e-12 * rr;

  for (int iteration = 0; iteration < most && rr > enough; iteration++) {
    apply(n, p, q);
    const double alpha = rr / cblas_ddot(size, p, 1, q, 1);
    cblas_daxpy(size, alpha, p, 1, u, 1);
    cblas_daxpy(size, -alpha, q, 1, r, 1);
    const double before = rr;
    rr = cblas_ddot(size, r, 1, r, 1);
    cblas_dscal(size, rr / before, p, 1);
    cblas_daxpy(size, 1, r, 1, p, 1);
    if (iteration % 500 == 0)
      printf("iteration %d: residual %.2e\n", iteration, sqrt(rr));
  }

  printf("deepest sag %.7f, mean %.7f\n", u[cblas_idamax(size, u, 1)], cblas_dasum(size, u, 1) / size);
  free(u);
  free(r);
  free(p);
  free(q);
  return 0;
}
