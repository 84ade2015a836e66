/* Steps so short that their launches count: a wave on a small grid, with a source that changes in
 * every step, and then Jacobi sweeps that test their change. Usage: short_steps [N [STEPS]]. */
#define _POSIX_C_SOURCE 199309L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define INSIDE for (int i = 1; i < n - 1; i++) for (int j = 1; j < n - 1; j++)
#define AT(i, j) ((i) * n + (j))

static double wall_time(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

static void wave(int n, int steps, int steps_of_output, double *p, double *u, double *v) {
  for (int step = 1; step <= steps; step++) {
    INSIDE u[AT(i, j)] += 0.5 * (p[AT(i + 1, j)] - p[AT(i, j)]);
    INSIDE v[AT(i, j)] += 0.5 * (p[AT(i, j + 1)] - p[AT(i, j)]);
    INSIDE p[AT(i, j)] += 0.5 * (u[AT(i, j)] - u[AT(i - 1, j)] + v[AT(i, j)] - v[AT(i, j - 1)]);
    p[AT(n / 2, n / 3)] += sin(0.1 * step);
    if (step % steps_of_output == 0)
      printf("%a\n", p[AT(n / 4, n / 2)]);
  }
}

static void relax(int n, int steps, double *u, double *next) {
  double change = 1;
  for (int step = 0; step < steps && change > 1e-300; step++) {
    change = 0;
    INSIDE {
      next[AT(i, j)] = 0.25 * (u[AT(i - 1, j)] + u[AT(i + 1, j)] + u[AT(i, j - 1)] + u[AT(i, j + 1)]);
      change = fmax(change, fabs(next[AT(i, j)] - u[AT(i, j)]));
    }
    double *old = u;
    u = next, next = old;
  }
  printf("%a\n", change);
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 128, steps = argc > 2 ? atoi(argv[2]) : 20000;
  double *p = calloc(n * n, sizeof *p), *u = calloc(n * n, sizeof *u), *v = calloc(n * n, sizeof *v);
  wave(n, 10, 10, p, u, v);
  const double start = wall_time();
  wave(n, steps, steps, p, u, v);
  const double quiet = wall_time();
  wave(n, steps, 100, p, u, v);
  const double printing = wall_time();
  relax(n, steps, u, v);
  fprintf(stderr, "microseconds a step: wave %.2f, with output every 100 steps %.2f, Jacobi %.2f\n",
          1e6 * (quiet - start) / steps, 1e6 * (printing - quiet) / steps,
          1e6 * (wall_time() - printing) / steps);
}
