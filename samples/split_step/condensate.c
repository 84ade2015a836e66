/* A Bose-Einstein condensate sloshes in a harmonic trap: the Gross-Pitaevskii equation in two
   dimensions, by the split-step Fourier method.     condensate [points a side] [steps] */
#include <complex.h>
#include <fftw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double side = 32, dt = 1e-3, coupling = 50;

static double density(fftw_complex z) { return creal(z) * creal(z) + cimag(z) * cimag(z); }

static void report(double time, int n, const fftw_complex *psi) {
  const double dx = side / n;
  double mass = 0, moment = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      mass += density(psi[i * n + j]);
      moment += (n / 2 - i) * density(psi[i * n + j]);
    }
  printf("t = %.3f  mass = %.8f  centre = %.6f\n", time, mass * dx * dx, -dx * moment / mass);
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 1024, steps = argc > 2 ? atoi(argv[2]) : 2000;
  const int size = n * n;
  fftw_complex *psi = fftw_alloc_complex(size), *drift = fftw_alloc_complex(size);
  double *trap = malloc(size * sizeof *trap);
  fftw_plan forward = fftw_plan_dft_2d(n, n, psi, psi, FFTW_FORWARD, FFTW_ESTIMATE);
  fftw_plan backward = fftw_plan_dft_2d(n, n, psi, psi, FFTW_BACKWARD, FFTW_ESTIMATE);

  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      const double x = (i - n / 2) * side / n, y = (j - n / 2) * side / n;
      const double kx = 2 * M_PI / side * (i < n / 2 ? i : i - n);
      const double ky = 2 * M_PI / side * (j < n / 2 ? j : j - n);
      psi[i * n + j] = exp(-((x - 2) * (x - 2) + y * y) / 4) / sqrt(2 * M_PI);
      trap[i * n + j] = (x * x + y * y) / 2;
      drift[i * n + j] = cexp(-I * dt * (kx * kx + ky * ky) / 2) / size;
    }

  for (int step = 1; step <= steps; step++) {
    for (int c = 0; c < size; c++)
      psi[c] *= cexp(-I * dt * (trap[c] + coupling * density(psi[c])));
    fftw_execute(forward);
    for (int c = 0; c < size; c++)
      psi[c] *= drift[c];
    fftw_execute(backward);
    if (step % 200 == 0 || step == steps)
      report(step * dt, n, psi);
  }

  fftw_destroy_plan(forward);
  fftw_destroy_plan(backward);
  fftw_free(psi);
  fftw_free(drift);
  free(trap);
  return 0;
}
