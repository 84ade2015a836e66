// Cells that data choose: threads claim them, bid for them or take turns. Where they repeat, a
// second plan or the host takes over, and the values are the program's either way.
// RUN: %same_output %t gcc -O1 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
// RUN: %looplift build --emulate --audit gcc -O1 %s -o %t.audited
// RUN: env LOOPLIFT_OFFLOAD=always %t.audited | diff - %t.expected
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 40, EACH = 12, N = CELLS * EACH };
struct item { int kind; float weight; double value; };

// Once two stretches overlap, it becomes an ordered scatter.
// CHECK: [[@LINE+2]]: 3 on the device, 0 on the host
static void pull(int cells, int each, const int *first, const double *x, double *f) {
  for (int c = 0; c < cells; c++)
    for (int i = 0; i < each; i++)
      for (int j = 0; j < EACH; j++) f[first[c] + i] += x[c * EACH + j] / (i + 3);
}

// This has no other plan. What the threads stored before two met is undone.
// CHECK: [[@LINE+2]]: 1 on the device, 1 on the host, repeated-cells
static void relax(int cells, const int *first, const double *x, double *f) {
  for (int c = 0; c < cells; c++)
    for (int j = 0; j < EACH; j++)
      for (int i = 0; i < EACH; i++)
        if (x[c * EACH + j] > 0.3) f[first[c] + i] = 0.5 * f[first[c] + i] + x[c * EACH + j];
}

// CHECK: [[@LINE+2]]: 3 on the device, 0 on the host
static void place(int n, const int *to, const double *x, struct item *items) {
  for (int i = n - 1; i >= 0; i--)
    if (x[i] > 0.2) items[to[i]] = (struct item){i, x[i] / 3, x[i]};
}

// The last of several stores of one iteration counts too.
// CHECK: [[@LINE+2]]: 3 on the device, 0 on the host
static void mark_ends(int n, const int *to, int *seen) {
  for (int i = 0; i < n; i++) {
    seen[to[i]] = i;
    seen[to[n - 1 - i]] = -i;
  }
}

// CHECK: [[@LINE+2]]: 3 on the device, 0 on the host
static void link(int n, int cells, const double *x, int *head, int *next) {
  for (int p = 0; p < n; p++) {
    next[p] = -1;
    if (x[p] < 0.05) continue;
    const int c = (int)(x[p] * cells);
    next[p] = head[c];
    head[c] = p;
  }
}

// The chains grow from call to call, and so do the capacities.
// CHECK: [[@LINE+3]]: 3 on the device, 0 on the host
static double interact(int cells, const int *head, const int *next, const double *x, double *f) {
  double energy = 0;
  for (int c = 0; c < cells; c++)
    for (int near = c - 1; near <= c + 1; near++)
      for (int p = head[c]; p >= 0; p = next[p])
        for (int q = head[(near + cells) % cells]; q >= 0; q = next[q])
          if (x[q] < x[p]) {
            f[p] += x[p] - x[q];
            energy += x[p] * x[q];
          }
  return energy;
}

// Turns go by `best`. If `where` is shared by two of its cells, claims find that out.
// CHECK: [[@LINE+2]]: 1 on the device, 1 on the host, repeated-cells
static void keep_best(int n, int fold, const double *x, double *best, int *where) {
  for (int p = 0; p < n; p++) {
    const int c = (int)(x[p] * CELLS);
    if (x[p] > best[c]) {
      best[c] = x[p];
      where[c % fold] = 2 * where[c % fold] % 1000 + p;
    }
  }
}

// One thread would have all the turns.
// CHECK: [[@LINE+2]]: 1 on the device, 1 on the host, repeated-cells
static void smooth(int n, const double *x, double scale, double *mean) {
  for (int p = 0; p < n; p++) mean[(int)(x[p % N] * scale)] = 0.5 * mean[(int)(x[p % N] * scale)] + p;
}

static void show(int n, const double *values) {
  for (int i = 0; i < n; i++) printf("%a\n", values[i]);
}

int main(void) {
  double *x = malloc(N * sizeof *x), *f = calloc(N, sizeof *f);
  int *first = malloc(CELLS * sizeof *first), *to = malloc(N * sizeof *to);
  int *head = malloc(CELLS * sizeof *head), *next = malloc(N * sizeof *next);
  struct item *items = calloc(N, sizeof *items);
  for (int i = 0; i < N; i++) x[i] = rand() % 1000 / 1000.0 + printf("%s", "");
  for (int c = 0; c < CELLS; c++) first[c] = c * 7 % CELLS * EACH + printf("%s", "");

  pull(CELLS, EACH, first, x, f);
  relax(CELLS, first, x, f);
  first[CELLS - 1] = first[3] + EACH - 1;
  relax(CELLS, first, x, f);
  pull(CELLS, EACH, first, x, f);
  pull(CELLS, EACH - 1, first, x, f);
  show(N, f);

  for (int round = 0; round < 3; round++) {
    for (int i = 0; i < N; i++) to[i] = i * 7 % (N >> 3 * round) + printf("%s", "");
    place(N, to, x, items);
    mark_ends(N, to, next);
    for (int i = 0; i < N >> 3 * round; i++)
      printf("%d %a %a %d\n", items[i].kind, items[i].weight, items[i].value, next[i]);

    const int cells = CELLS >> round;
    for (int c = 0; c < CELLS; c++) head[c] = printf("%s", "") - 1;
    link(N, cells, x, head, next);
    printf("%a\n", interact(cells, head, next, x, f));
    show(N, f);
  }

  for (int fold = CELLS; fold > 1; fold /= 20) {
    if (fold < CELLS) f[5] = f[7] = 0;
    keep_best(N, fold, x, fold == CELLS ? calloc(CELLS, sizeof *f) : f, head);
    for (int c = 0; c < CELLS; c++) printf("%d\n", head[c]);
  }
  smooth(N, x, CELLS, f);
  smooth(20 * N, x, 0.5, f);
  show(CELLS, f);
  return 0;
}
