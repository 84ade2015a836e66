/* Euler's method for an ensemble of initial values. The right-hand side is an argument.
   Usage: ode [MEMBERS [STEPS]] */
#include <stdio.h>
#include <stdlib.h>

typedef double (*slope_fn)(double t, double y);

static double logistic(double t, double y) { return (1.0 + 0.1 * t) * y * (1.0 - y); }
static double cooling(double t, double y) { return 0.3 * t - 0.8 * y; }

static void euler(slope_fn slope, double *y, int members, int steps, double h) {
  for (int m = 0; m < members; m++)
    for (int n = 0; n < steps; n++)
      y[m] += h * slope(n * h, y[m]);
}

int main(int argc, char **argv) {
  const int members = argc > 1 ? atoi(argv[1]) : 1000000;
  const int steps = argc > 2 ? atoi(argv[2]) : 2000;
  double *y = members > 0 && steps > 0 ? malloc(members * sizeof *y) : NULL;
  if (y == NULL) {
    fprintf(stderr, "usage: %s [MEMBERS [STEPS]]\n", argv[0]);
    return 2;
  }
  for (int m = 0; m < members; m++)
    y[m] = (m + 0.5) / members;

  euler(logistic, y, members, steps, 2.0 / steps);
  printf("after growth  %.17g %.17g\n", y[0], y[members / 2]);
  euler(cooling, y, members, steps, 2.0 / steps);
  printf("after cooling %.17g %.17g\n", y[0], y[members / 2]);
  free(y);
  return 0;
}
