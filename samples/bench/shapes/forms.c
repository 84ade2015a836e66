/* The time steps of shapes.c in other forms, with the same usage and output.
   -DREAL=double   -DPLANE for two dimensions   -DTABLES for rows behind pointers   -DONLY=NAME to build just one
   -DNI=, -DNJ= and -DNK=, all three in terms of n, for a grid that is no cube */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef REAL
#define REAL float
#endif
typedef REAL real;
#ifndef NI
#define NI n
#define NJ n
#define NK n
#endif

/* In a plane there is no j, and the terms that go along it vanish. */
#ifdef PLANE
#define ALONG_J(...)
#define ROWS(type) type **
#define IN_ROWS(f, i, j, k) f[i][k]
#define FLAT(f, i, j, k) f[(size_t)(i) * NK + (k)]
#else
#define ALONG_J(...) __VA_ARGS__
#define ROWS(type) type ***
#define IN_ROWS(f, i, j, k) f[i][j][k]
#define FLAT(f, i, j, k) f[((size_t)(i) * NJ + (j)) * NK + (k)]
#endif
#ifdef TABLES
#define GRID(type) ROWS(type)
#define AT IN_ROWS
#else
#define GRID(type) type *
#define AT FLAT
#endif
typedef GRID(real) grid;

#define CELLS ((size_t)NI * NK ALONG_J(*NJ))
#define HERE(f) AT(f, i, j, k)
#define INSIDE(r) for (int i = r; i < NI - r; i++) ALONG_J(for (int j = r; j < NJ - r; j++)) for (int k = r; k < NK - r; k++)
#define AT_DISTANCE(f, m) \
  (AT(f, i - m, j, k) + AT(f, i + m, j, k) ALONG_J(+ AT(f, i, j - m, k) + AT(f, i, j + m, k)) + AT(f, i, j, k - m) + AT(f, i, j, k + m))
#define AROUND(f) AT_DISTANCE(f, 1)
#define SIDES (4 ALONG_J(+ 2))
#define SWAP(x, y) do { grid kept = x; x = y; y = kept; } while (0)
#define C(number) ((real)(number))

static int n;
static grid u, v, w, p, q, r;
static real *ca, *cb, *tap;
static GRID(unsigned char) kind;
static real largest = 1;

static inline void star(void) {
  INSIDE(1) HERE(v) = C(1 - 0.1 * SIDES) * HERE(u) + C(0.1) * AROUND(u);
  SWAP(u, v);
}

static inline void masked(void) {
  INSIDE(1) {
    if (HERE(kind) == 0) continue;
    HERE(v) = C(1 - 0.1 * SIDES) * HERE(u) + C(0.1) * AROUND(u);
  }
  SWAP(u, v);
}

static inline void upwind(void) {
  INSIDE(1) {
    real a = HERE(p) - C(0.5), d = HERE(r) - C(0.5) ALONG_J(, b = HERE(q) - C(0.5));
    real x = a > 0 ? HERE(u) - AT(u, i - 1, j, k) : AT(u, i + 1, j, k) - HERE(u);
    ALONG_J(real y = b > 0 ? HERE(u) - AT(u, i, j - 1, k) : AT(u, i, j + 1, k) - HERE(u);)
    real z = d > 0 ? HERE(u) - AT(u, i, j, k - 1) : AT(u, i, j, k + 1) - HERE(u);
    HERE(v) = HERE(u) - C(0.2) * (a * x ALONG_J(+ b * y) + d * z);
  }
  SWAP(u, v);
}

static inline void residual(void) {
  real change = 0;
  INSIDE(1) {
    HERE(v) = (AROUND(u) - C(0.001) * HERE(p)) * C(1.0 / SIDES);
    real d = _Generic(change, float: fabsf, double: fabs)(HERE(v) - HERE(u));
    if (d > change) change = d;
  }
  SWAP(u, v);
  largest = change;
}

static inline void acoustic(void) {
  INSIDE(4) {
    real sum = SIDES / 2 * tap[0] * HERE(u);
    for (int m = 1; m <= 4; m++) sum += tap[m] * AT_DISTANCE(u, m);
    HERE(v) = 2 * HERE(u) - HERE(v) + C(0.05) * HERE(p) * sum;
  }
  SWAP(u, v);
}

static inline void box(void) {
  INSIDE(1) {
    real sum = 0;
    for (int a = -1; a <= 1; a++)
      ALONG_J(for (int b = -1; b <= 1; b++))
        for (int c = -1; c <= 1; c++) sum += AT(u, i + a, j + b, k + c);
    HERE(v) = sum * C(1.0 / (9 ALONG_J(*3)));
  }
  SWAP(u, v);
}

static inline void reaction(void) {
  INSIDE(1) {
    real rate = HERE(u) * HERE(p) * HERE(p);
    HERE(v) = HERE(u) + C(0.1) * (AROUND(u) - SIDES * HERE(u)) + C(0.1) * (C(0.04) * (1 - HERE(u)) - rate);
    HERE(q) = HERE(p) + C(0.05) * (AROUND(p) - SIDES * HERE(p)) + C(0.1) * (rate - C(0.1) * HERE(p));
  }
  SWAP(u, v);
  SWAP(p, q);
}

static inline void potential(void) {
  INSIDE(1) {
    real c = HERE(u);
    HERE(w) = c * c * c - c - C(0.5) * (AROUND(u) - SIDES * c);
  }
  INSIDE(2) HERE(u) += C(0.005) * (AROUND(w) - SIDES * HERE(w));
}

static inline void fluxes(void) {
  INSIDE(1) HERE(p) = C(0.5) * (HERE(u) + AT(u, i - 1, j, k)) * (HERE(u) - AT(u, i - 1, j, k));
  ALONG_J(INSIDE(1) HERE(q) = C(0.5) * (HERE(u) + AT(u, i, j - 1, k)) * (HERE(u) - AT(u, i, j - 1, k));)
  INSIDE(1) HERE(r) = C(0.5) * (HERE(u) + AT(u, i, j, k - 1)) * (HERE(u) - AT(u, i, j, k - 1));
  INSIDE(2)
    HERE(u) += C(0.1) * (AT(p, i + 1, j, k) - HERE(p) ALONG_J(+ AT(q, i, j + 1, k) - HERE(q)) + AT(r, i, j, k + 1) - HERE(r));
}

#define LOSSY(f, curl) INSIDE(1) HERE(f) = ca[HERE(kind)] * HERE(f) + cb[HERE(kind)] * (curl)

static inline void materials(void) {
  INSIDE(1) HERE(p) += C(0.3) * (AT(v, i, j, k + 1) - HERE(v) ALONG_J(- AT(w, i, j + 1, k) + HERE(w)));
  ALONG_J(INSIDE(1) HERE(q) += C(0.3) * (AT(w, i + 1, j, k) - HERE(w) - AT(u, i, j, k + 1) + HERE(u));)
  INSIDE(1) HERE(r) += C(0.3) * (ALONG_J(AT(u, i, j + 1, k) - HERE(u)) - AT(v, i + 1, j, k) + HERE(v));
  ALONG_J(LOSSY(u, HERE(r) - AT(r, i, j - 1, k) - HERE(q) + AT(q, i, j, k - 1));)
  LOSSY(v, HERE(p) - AT(p, i, j, k - 1) - HERE(r) + AT(r, i - 1, j, k));
  ALONG_J(LOSSY(w, HERE(q) - AT(q, i - 1, j, k) - HERE(p) + AT(p, i, j - 1, k));)
}

static inline void redblack(void) {
  for (int colour = 0; colour < 2; colour++)
    for (int i = 1; i < NI - 1; i++)
      ALONG_J(for (int j = 1; j < NJ - 1; j++))
        for (int k = 1 + (i ALONG_J(+ j) + colour) % 2; k < NK - 1; k += 2)
          HERE(u) += C(1.5) * ((AROUND(u) - C(0.001) * HERE(p)) * C(1.0 / SIDES) - HERE(u));
}

static inline void periodic(void) {
  INSIDE(0) {
    int im = i == 0 ? NI - 1 : i - 1, ip = (i + 1) % NI, km = (k + NK - 1) % NK, kp = k + 1 < NK ? k + 1 : 0;
    ALONG_J(int jm = (j + NJ - 1) % NJ, jp = (j + 1) % NJ;)
    HERE(v) = C(1 - 0.1 * SIDES) * HERE(u) + C(0.1) * (AT(u, im, j, k) + AT(u, ip, j, k)
              ALONG_J(+ AT(u, i, jm, k) + AT(u, i, jp, k)) + AT(u, i, j, km) + AT(u, i, j, kp));
  }
  SWAP(u, v);
}

/* With the numbers that one pass over memory moves for a cell, and the further bytes. */
#define SHAPES(X) \
  X(star, 2, 0) X(masked, 2, 1) X(upwind, 4 ALONG_J(+ 1), 0) X(residual, 3, 0) X(acoustic, 4, 0) X(box, 2, 0) X(reaction, 4, 0) \
  X(potential, 2, 0) X(fluxes, 2, 0) X(materials, 6 ALONG_J(+ 6), 1) X(redblack, 3, 0) X(periodic, 2, 0)
#define NUMBER(name, numbers, bytes) name##_number,
#define ENTRY(name, numbers, bytes) {#name, (numbers) * sizeof(real) + bytes},
#define CASE(name, numbers, bytes) case name##_number: name(); break;
enum { SHAPES(NUMBER) COUNT };
static const struct { const char *name; size_t bytes; } shapes[] = {SHAPES(ENTRY)};

static void run(int shape, int steps) {
  for (int step = 0; step < steps && largest > C(1e-30); step++)
#ifdef ONLY
    ONLY();
#else
    switch (shape) { SHAPES(CASE) }
#endif
}

static void *allocate(size_t size) {
#ifndef TABLES
  return malloc(CELLS * size);
#else
  void **rows = malloc(NI * sizeof *rows);
  for (int i = 0; i < NI; i++) {
    rows[i] = malloc(NK * size ALONG_J(* 0 + NJ * sizeof(void *)));
    ALONG_J(for (int j = 0; j < NJ; j++) ((void **)rows[i])[j] = malloc(NK * size);)
  }
  return rows;
#endif
}

static grid field(unsigned salt) {
  grid f = allocate(sizeof(real));
  INSIDE(0) HERE(f) = C(0.25) + (i * 7919u ALONG_J(+ j * j * 104729u) + 31u * k * k * k + salt * i * k) % 1009 / C(2018);
  return f;
}

static unsigned long long hash(grid f) {
  unsigned long long sum = 0;
  INSIDE(0) {
    union { real value; unsigned low; } cell = {HERE(f)};
    sum += cell.low * (3ull * i ALONG_J(+ 5 * j) + 7 * k + 1);
  }
  return sum;
}

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}

int main(int argc, char **argv) {
  int shape = 0;
  while (argc == 4 && shape < COUNT && strcmp(argv[1], shapes[shape].name)) shape++;
  if (argc != 4 || shape == COUNT) return fprintf(stderr, "usage: forms NAME N STEPS\n"), 2;
  n = atoi(argv[2]);
  int steps = atoi(argv[3]);
  u = field(3), v = field(3), w = field(5), p = field(7), q = field(7), r = field(11);
  kind = allocate(1);
  INSIDE(0) HERE(kind) = (i / 9 ALONG_J(+ j / 11 * 3) + k / 13 * 5) % 8;
  ca = malloc(8 * sizeof *ca), cb = malloc(8 * sizeof *cb), tap = malloc(5 * sizeof *tap);
  for (int m = 0; m < 8; m++) ca[m] = 1 - C(0.001) * m, cb[m] = C(0.3) / (1 + m);
  tap[0] = C(-205) / 72, tap[1] = C(8) / 5, tap[2] = C(-1) / 5, tap[3] = C(8) / 315, tap[4] = C(-1) / 560;

  run(shape, steps / 4);
  double start = now();
  run(shape, steps);
  fprintf(stderr, "%.6f ms %zu bytes\n", (now() - start) * 1e3 / steps, CELLS * shapes[shape].bytes);
  printf("%llx %llx %llx %llx %a\n", hash(u), hash(v), hash(w), hash(p) + hash(q) + hash(r), (double)largest);
  return 0;
}
