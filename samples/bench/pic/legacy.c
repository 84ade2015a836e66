/* Two-stream instability in a periodic square: electrostatic particle-in-cell in two dimensions.
 * Electrons move over a fixed background of ions. Lengths are in cells and times in inverse plasma
 * frequencies. Usage: pic [N [STEPS]], for 4 N^2 particles on a grid of N/4 cells each way. */
#define _POSIX_C_SOURCE 199309L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define DT 0.1
#define DRIFT 1.5
#define THERMAL 0.3
#define SWEEPS 10 /* of the field solver in each step, from the last step's potential */

typedef struct {
  int count;
  double *x, *y, *vx, *vy;
  double weight; /* the charge of one, in units of a cell's ions */
} Species;

typedef struct {
  int n;
  double *rho, *phi, *next, *ex, *ey;
} Grid;

static double wall_time(void) {
  struct timespec ts;
  clock_gettime(CLOCK_MONOTONIC, &ts);
  return ts.tv_sec + 1e-9 * ts.tv_nsec;
}

static double *new_array(int count) {
  double *a = calloc(count, sizeof(double));
  if (!a) {
    fprintf(stderr, "out of memory\n");
    exit(1);
  }
  return a;
}

/* A quiet start: the fractional parts of multiples of an irrational number fill [0, 1) evenly. */
static double spread(int p, double irrational) {
  double multiple = (p + 0.5) * irrational;
  return multiple - floor(multiple);
}

static void load(Species *s, int n) {
  for (int p = 0; p < s->count; p++) {
    s->x[p] = n * spread(p, 0.7548776662466927);
    s->y[p] = n * spread(p, 0.5698402909980532);
    s->vx[p] = (p % 2 ? DRIFT : -DRIFT) + THERMAL * (2 * spread(p, 0.4142135623730951) - 1);
    s->vy[p] = THERMAL * (2 * spread(p, 0.7320508075688772) - 1);
  }
}

static void deposit(const Species *s, Grid *g) {
  int n = g->n;
  for (int c = 0; c < n * n; c++)
    g->rho[c] = 1.0;
  for (int p = 0; p < s->count; p++) {
    int i = (int)s->x[p], j = (int)s->y[p];
    double fx = s->x[p] - i, fy = s->y[p] - j;
    int right = i + 1 == n ? 0 : i + 1, up = j + 1 == n ? 0 : j + 1;
    g->rho[j * n + i] -= s->weight * (1 - fx) * (1 - fy);
    g->rho[j * n + right] -= s->weight * fx * (1 - fy);
    g->rho[up * n + i] -= s->weight * (1 - fx) * fy;
    g->rho[up * n + right] -= s->weight * fx * fy;
  }
}

/* Damped Jacobi sweeps for -laplace(phi) = rho, and then E = -grad(phi). */
static void solve(Grid *g) {
  int n = g->n;
  for (int sweep = 0; sweep < SWEEPS; sweep++) {
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) {
        double around = g->phi[j * n + (i + 1) % n] + g->phi[j * n + (i + n - 1) % n] +
                        g->phi[(j + 1) % n * n + i] + g->phi[(j + n - 1) % n * n + i];
        g->next[j * n + i] = 0.2 * (g->phi[j * n + i] + around + g->rho[j * n + i]);
      }
    double *old = g->phi;
    g->phi = g->next;
    g->next = old;
  }
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      g->ex[j * n + i] = 0.5 * (g->phi[j * n + (i + n - 1) % n] - g->phi[j * n + (i + 1) % n]);
      g->ey[j * n + i] = 0.5 * (g->phi[(j + n - 1) % n * n + i] - g->phi[(j + 1) % n * n + i]);
    }
}

static double gather(const double *field, int n, double x, double y) {
  int i = (int)x, j = (int)y;
  double fx = x - i, fy = y - j;
  int right = i + 1 == n ? 0 : i + 1, up = j + 1 == n ? 0 : j + 1;
  return (1 - fy) * ((1 - fx) * field[j * n + i] + fx * field[j * n + right]) +
         fy * ((1 - fx) * field[up * n + i] + fx * field[up * n + right]);
}

static double wrap(double x, double length) {
  if (x < 0)
    x += length;
  if (x >= length)
    x -= length;
  return x;
}

static void push(Species *s, const Grid *g) {
  for (int p = 0; p < s->count; p++) {
    s->vx[p] -= DT * gather(g->ex, g->n, s->x[p], s->y[p]);
    s->vy[p] -= DT * gather(g->ey, g->n, s->x[p], s->y[p]);
    s->x[p] = wrap(s->x[p] + DT * s->vx[p], g->n);
    s->y[p] = wrap(s->y[p] + DT * s->vy[p], g->n);
  }
}

static void print_energy(int step, const Species *s, const Grid *g) {
  double kinetic = 0, field = 0;
  for (int p = 0; p < s->count; p++)
    kinetic += 0.5 * s->weight * (s->vx[p] * s->vx[p] + s->vy[p] * s->vy[p]);
  for (int c = 0; c < g->n * g->n; c++)
    field += 0.5 * (g->ex[c] * g->ex[c] + g->ey[c] * g->ey[c]);
  printf("step %5d  kinetic %.15e  field %.15e\n", step, kinetic, field);
}

int main(int argc, char **argv) {
  int size = argc > 1 ? atoi(argv[1]) : 1000;
  int steps = argc > 2 ? atoi(argv[2]) : 200;
  if (size < 8 || size > 20000 || steps < 1) {
    fprintf(stderr, "usage: %s [N [STEPS]], with N from 8 to 20000\n", argv[0]);
    return 2;
  }
  int n = size / 4, cells = n * n, count = 4 * size * size;
  Species electrons = {count,            new_array(count), new_array(count),
                       new_array(count), new_array(count), (double)cells / count};
  Grid grid = {n,
               new_array(cells),
               new_array(cells),
               new_array(cells),
               new_array(cells),
               new_array(cells)};
  load(&electrons, n);

  double start = wall_time();
  for (int step = 1; step <= steps; step++) {
    deposit(&electrons, &grid);
    solve(&grid);
    push(&electrons, &grid);
    if (step % 10 == 0 || step == steps)
      print_energy(step, &electrons, &grid);
  }
  fprintf(stderr, "seconds %.6f\n", wall_time() - start);
  return 0;
}
