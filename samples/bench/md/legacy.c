/* Molecular dynamics of a Lennard-Jones liquid in a periodic box, in reduced units. Velocity Verlet,
 * with linked cells that are rebuilt in every step. Usage: md [ATOMS [STEPS]] */
#define _POSIX_C_SOURCE 199309L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define DENSITY 0.8442
#define TEMPERATURE 1.44
#define CUTOFF 2.5
#define DT 0.005
#define EMPTY (-1)

typedef struct {
  int atoms, side; /* side: cells along an edge */
  double box;
  double *x, *y, *z, *vx, *vy, *vz, *fx, *fy, *fz;
  int *head, *next; /* each cell's first atom, and each atom's successor in its cell */
} System;

static double wall_time(void) {
  struct timespec ts;
  clock_gettime(CLOCK_MONOTONIC, &ts);
  return ts.tv_sec + 1e-9 * ts.tv_nsec;
}

static void *xcalloc(size_t count, size_t size) {
  void *p = calloc(count, size);
  if (!p) {
    fprintf(stderr, "out of memory\n");
    exit(1);
  }
  return p;
}

static void draw_velocities(int atoms, double *v) {
  double mean = 0.0;
  for (int i = 0; i < atoms; i++) {
    v[i] = sqrt(12 * TEMPERATURE) * (rand() / (double)RAND_MAX - 0.5);
    mean += v[i] / atoms;
  }
  for (int i = 0; i < atoms; i++)
    v[i] -= mean;
}

/* The atoms are spread evenly over the smallest face-centred lattice that holds them. */
static void set_up(System *s, int atoms) {
  s->atoms = atoms;
  s->box = cbrt(atoms / DENSITY);
  s->side = (int)(s->box / CUTOFF);
  double **fields[] = {&s->x, &s->y, &s->z, &s->vx, &s->vy, &s->vz, &s->fx, &s->fy, &s->fz};
  for (int f = 0; f < 9; f++)
    *fields[f] = xcalloc(atoms, sizeof(double));
  s->head = xcalloc(s->side * s->side * s->side, sizeof(int));
  s->next = xcalloc(atoms, sizeof(int));

  long m = 1;
  while (4 * m * m * m < atoms)
    m++;
  for (int i = 0; i < atoms; i++) {
    long site = i * 4 * m * m * m / atoms, cube = site / 4, corner = site % 4;
    s->x[i] = (cube / (m * m) + (corner == 1 || corner == 2 ? 0.75 : 0.25)) * s->box / m;
    s->y[i] = (cube / m % m + (corner == 1 || corner == 3 ? 0.75 : 0.25)) * s->box / m;
    s->z[i] = (cube % m + (corner >= 2 ? 0.75 : 0.25)) * s->box / m;
  }
  draw_velocities(atoms, s->vx);
  draw_velocities(atoms, s->vy);
  draw_velocities(atoms, s->vz);
}

static int cell_along(const System *s, double position) {
  int c = (int)(position / s->box * s->side);
  return c < s->side ? c : s->side - 1;
}

static void build_cells(System *s) {
  int side = s->side;
  for (int c = 0; c < side * side * side; c++)
    s->head[c] = EMPTY;
  for (int i = 0; i < s->atoms; i++) {
    int c = (cell_along(s, s->x[i]) * side + cell_along(s, s->y[i])) * side + cell_along(s, s->z[i]);
    s->next[i] = s->head[c];
    s->head[c] = i;
  }
}

static double nearest_image(double d, double box) {
  if (d > 0.5 * box)
    return d - box;
  if (d < -0.5 * box)
    return d + box;
  return d;
}

/* Returns the potential energy. Each pair is met twice, once from either atom. */
static double compute_forces(System *s) {
  int side = s->side;
  double potential = 0.0;
  for (int i = 0; i < s->atoms; i++)
    s->fx[i] = s->fy[i] = s->fz[i] = 0.0;
  for (int cx = 0; cx < side; cx++)
    for (int cy = 0; cy < side; cy++)
      for (int cz = 0; cz < side; cz++)
        for (int i = s->head[(cx * side + cy) * side + cz]; i != EMPTY; i = s->next[i])
          for (int nx = cx - 1; nx <= cx + 1; nx++)
            for (int ny = cy - 1; ny <= cy + 1; ny++)
              for (int nz = cz - 1; nz <= cz + 1; nz++) {
                int near = ((nx + side) % side * side + (ny + side) % side) * side + (nz + side) % side;
                for (int j = s->head[near]; j != EMPTY; j = s->next[j]) {
                  if (j == i)
                    continue;
                  double dx = nearest_image(s->x[i] - s->x[j], s->box);
                  double dy = nearest_image(s->y[i] - s->y[j], s->box);
                  double dz = nearest_image(s->z[i] - s->z[j], s->box);
                  double r2 = dx * dx + dy * dy + dz * dz;
                  if (r2 < CUTOFF * CUTOFF) {
                    double inv2 = 1.0 / r2, inv6 = inv2 * inv2 * inv2;
                    double force = 48.0 * inv6 * (inv6 - 0.5) * inv2;
                    s->fx[i] += force * dx;
                    s->fy[i] += force * dy;
                    s->fz[i] += force * dz;
                    potential += 2.0 * inv6 * (inv6 - 1.0);
                  }
                }
              }
  return potential;
}

static void half_kick(System *s) {
  for (int i = 0; i < s->atoms; i++) {
    s->vx[i] += 0.5 * DT * s->fx[i];
    s->vy[i] += 0.5 * DT * s->fy[i];
    s->vz[i] += 0.5 * DT * s->fz[i];
  }
}

static double into_box(double position, double box) { return position - box * floor(position / box); }

static void drift(System *s) {
  for (int i = 0; i < s->atoms; i++) {
    s->x[i] = into_box(s->x[i] + DT * s->vx[i], s->box);
    s->y[i] = into_box(s->y[i] + DT * s->vy[i], s->box);
    s->z[i] = into_box(s->z[i] + DT * s->vz[i], s->box);
  }
}

static void report(const System *s, int step, double potential) {
  double kinetic = 0.0;
  for (int i = 0; i < s->atoms; i++)
    kinetic += 0.5 * (s->vx[i] * s->vx[i] + s->vy[i] * s->vy[i] + s->vz[i] * s->vz[i]);
  printf("step %6d  temperature %.17g  potential %.17g  total %.17g\n", step,
         2 * kinetic / (3.0 * s->atoms), potential / s->atoms, (kinetic + potential) / s->atoms);
}

int main(int argc, char **argv) {
  int atoms = argc > 1 ? atoi(argv[1]) : 100000;
  int steps = argc > 2 ? atoi(argv[2]) : 500;
  if (atoms < 400 || atoms > 100000000 || steps < 0) {
    fprintf(stderr, "usage: %s [ATOMS [STEPS]], with at least 400 atoms\n", argv[0]);
    return 2;
  }
  System s;
  set_up(&s, atoms);

  double start = wall_time();
  build_cells(&s);
  report(&s, 0, compute_forces(&s));
  for (int step = 1; step <= steps; step++) {
    half_kick(&s);
    drift(&s);
    build_cells(&s);
    double potential = compute_forces(&s);
    half_kick(&s);
    if (step % 50 == 0 || step == steps)
      report(&s, step, potential);
  }
  fprintf(stderr, "seconds %.6f\n", wall_time() - start);
  return 0;
}
