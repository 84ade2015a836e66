// Nothing rests on the guess for a subscript that no interval bounds.
// RUN: %same_output %t gcc -O0 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
// RUN: %looplift build --emulate --audit gcc -O0 %s -o %t.audited
// RUN: env LOOPLIFT_EAGER=1 %t.audited | diff - %t.expected
// RUN: env LOOPLIFT_CHECK=1 %t.audited | diff - %t.expected
// RUN: env LOOPLIFT_RANDOM_CLOCK=5 %t.audited | diff - %t.expected
// RUN: env LOOPLIFT_MEMORY=24K %t.audited | diff - %t.expected
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { N = 96, CELLS = 512 };

static void show(const char *name, const double *a, int n) {
  double sum = 0;
  for (int i = 0; i < n; i += 5) sum += a[i] * (i + 1);
  printf("%s %.17g\n", name, sum);
}

static void fill(double *a, int n, double first, double step) {
  for (int i = 0; i < n; i++) a[i] = first + step * (i % 37);
}

// A wrong guess is found after some threads have moved their particles.
// CHECK: [[@LINE+2]]: 15 on the device, 0 on the host
static void push(double *x, const double *field) {
  for (int p = 0; p < N; p++) x[p] += field[(int)x[p]];
}

// The field is the particles themselves.
// CHECK: [[@LINE+2]]: 0 on the device, 2 on the host, overlap
static void push_by_others(double *x, const double *field) {
  for (int p = 0; p < N; p++) x[p] = (int)(x[p] + field[(int)x[p]]) % N;
}

// CHECK: [[@LINE+2]]: 6 on the device, 0 on the host
static void deposit(const double *x, double *charge, int *count) {
  for (int p = 0; p < N; p++) charge[(int)x[p]] += 0.1 * p, count[(int)x[p]]++;
}

// Each thread finds its cells one after another.
// CHECK: [[@LINE+2]]: 2 on the device, 0 on the host
static void walk(double *x, const double *edge) {
  for (int p = 0; p < N; p++) {
    int k = 0;
    while (edge[k] < x[p]) k++;
    x[p] += edge[k];
  }
}

// Rows of different lengths lie among those of an array that is written.
static void look_up(double **out, double **table, const double *x) {
  for (int p = 0; p < N; p++) out[p][0] += table[p][(int)x[p] % (p + 1) + (int)(x[p] * 0)];
}

// CHECK: [[@LINE+3]]: 2 on the device, 0 on the host
static double sample(const double *x, const double *field) {
  double sum = 0;
  for (int p = 0; p < N; p++) sum += field[(int)x[p]];
  return sum;
}

// Where the test fails, the list holds anything, or has ended.
// CHECK: [[@LINE+2]]: 3 on the device, 0 on the host
static void where_positive(double *x, const double *field, const int *list) {
  for (int p = 0; p < N; p++)
    if (x[p] > 0) x[p] += field[list[p]];
}

// CHECK: [[@LINE+2]]: 2 on the device, 0 on the host
static void while_listed(double *x, const double *field, const int *list) {
  for (int p = 0; p < N; p++)
    if (x[p] > 0) x[p] += field[list[p]];
}

int main(void) {
  double *x = malloc(N * sizeof *x);
  // Pages with nothing before and after them, and no size in front.
  char *pages = mmap(0, 3 * 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + 4096, 4096, PROT_READ | PROT_WRITE);
  double *mapped = (double *)(pages + 4096), local[CELLS];
  for (int c = 0; c < CELLS; c++) mapped[c] = local[c] = 60 + c % 11;
  // The last has a size in front that is none.
  double *block = calloc(CELLS + 8, sizeof *block), *decoy = block + 8;
  ((long *)decoy)[-1] = ((long *)decoy)[3] = 33;
  for (int c = 4; c < CELLS; c++) decoy[c] = 50 + c % 7;
  const double *fields[] = {mapped, mapped + 300, local, decoy, local - 100000};
  const double firsts[] = {3, -290, 3, 4, 100003};
  for (int f = 0; f < 5; f++) {
    fill(x, N, firsts[f], 1.5);
    for (int step = 0; step < 3; step++) {
      push(x, fields[f]);
      printf("%g\n", x[step]);
    }
    show("pushed", x, N);
  }

  fill(x, N, 0, 2);
  push_by_others(x, x);
  push_by_others(x, x);
  show("aliased", x, N);

  // The host goes on storing beside the cells.
  struct { double before, charge[100], between; int count[100], after; } *all = calloc(1, sizeof *all);
  for (int step = 0; step < 6; step++) {
    fill(x, N, 9 * step, 1.25);
    deposit(x, all->charge, all->count);
    all->before += 1, all->between += all->charge[20], all->after += all->count[20];
  }
  show("charge", all->charge, 100);
  printf("%g %.17g %d %d\n", all->before, all->between, all->after, all->count[50]);

  for (int c = 0; c < CELLS; c++) mapped[c] = c;
  fill(x, N, 1, 6.9);
  walk(x, mapped + 1);
  walk(x, mapped + 1);
  show("walked", x, N);

  double *out[N], *table[N];
  for (int p = 0; p < N; p++) {
    table[p] = malloc((p + 1) * sizeof(double)), out[p] = calloc(1, sizeof(double));
    for (int k = 0; k <= p; k++) table[p][k] = p + 0.5 * k;
  }
  look_up(out, table, x);
  look_up(out, table, x);
  printf("%.17g %.17g\n", out[7][0], out[N - 1][0]);

  int *list = (int *)(pages + 2 * 4096) - N;
  for (int p = 0; p < N; p++) x[p] = p < 60 ? 1 : -1, list[p] = p * 3;
  where_positive(x, local, list);
  list[70] = 2000000000;
  where_positive(x, local, list);
  list[5] = 400;
  where_positive(x, local, list);
  for (int p = 0; p < 60; p++) list[N - 60 + p] = p;
  while_listed(x, local, list + N - 60);
  while_listed(x, local, list + N - 60);
  show("listed", x, N);

  // A block comes back at its old address, and longer.
  for (int cells = 60; cells <= 400; cells += 340) {
    double *field = malloc(cells * sizeof *field);
    fill(field, cells, cells, 0.3);
    fill(x, N, 0, cells / 37.0);
    printf("%.17g\n", sample(x, field));
    free(field);
  }
  return 0;
}
