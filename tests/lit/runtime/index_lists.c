// Stores through a list launch while no written cell is listed for another iteration. The answer
// is kept while the nest writes other members of the list, and ends whoever changes an index.
// Without the pass `owners` the device never takes the check over.
// RUN: %looplift report %s --disable=owners | FileCheck %s --check-prefix=REPORT
// RUN: %same_output %t gcc -O1 %s
// RUN: %looplift build --emulate --audit --disable=owners gcc -O1 %s -o %t.audited
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_STATS=%t.json %t.audited | diff - %t.expected
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };
struct link { int to; short from; double old; };

// REPORT-DAG: :[[@LINE+3]]:{{.*}}threads over n; if a check of its index lists
// CHECK: [[@LINE+2]]: 9 on the device, 5 on the host, repeated-cells
__attribute__((noinline)) static void pass_on(int count, struct link *links, double *u) {
  for (int n = 0; n < count; n++) {
    u[links[n].to] = links[n].old + 0.5 * u[links[n].from];
    links[n].old = u[links[n].from] + n;
  }
}

// CHECK: [[@LINE+2]]: 2 on the device, 0 on the host
static void redirect(int count, struct link *links, int first, int period) {
  for (int n = 0; n < count; n++) links[n].to = first + n % period;
}

// CHECK: [[@LINE+2]]: 1 on the device, 1 on the host, repeated-cells
static void mark(int count, const int (*cells)[2], double **rows) {
  for (int n = 0; n < count; n++) rows[cells[n][0]][cells[n][1]] = 0.5 * rows[cells[n][0]][cells[n][1]] + n;
}

// Near misses: the nest changes the list itself, reads its own stores, or repeats a long loop.
// REPORT-DAG: :[[@LINE+2]]:{{.*}}stays on the host{{.*}}[dependence]
void relink(int count, struct link *links, double *u) {
  for (int n = 0; n < count; n++) u[links[n].to] = links[n + 1].to = n / 2;
}
// REPORT-DAG: :[[@LINE+2]]:{{.*}}stays on the host{{.*}}[dependence]
void substitute(int count, const int *parent, double *u) {
  for (int n = 0; n < count; n++) u[n] = 0.5 * u[parent[n]];
}
// REPORT-DAG: :[[@LINE+3]]:{{.*}}threads over n; if a check of its index lists
void repeat(int steps, int count, const int *cells, double *u) {
  for (int step = 0; step < steps; step++)
    for (int n = 0; n < count; n++) u[cells[n]] = u[cells[n]] * u[cells[n]] + step;
}

// Under another name, the nest changes the indices that its later iterations follow.
// CHECK: [[@LINE+2]]: 0 on the device, 1 on the host, overlap
__attribute__((noinline)) static void rewire(int count, struct link *links, int *words, double *u) {
  for (int n = 0; n < count; n++) {
    words[4 * n + 4] = 3 * N + n;
    links[n].old = u[links[n].to];
  }
}

// CHECK: [[@LINE+2]]: 1 on the device, 0 on the host
static void raise_all(double *u) {
  for (int i = 0; i < 4 * N; i++) u[i] += 1;
}

// The cells that it writes are distinct, but in place other iterations read them.
// CHECK: [[@LINE+2]]: 1 on the device, 1 on the host
static void sift(const int (*cells)[2], double *to, const double *from, double *seen) {
  for (int n = 0; n < N; n++) {
    if (cells[n][1] > 0) seen[n] = from[cells[n][0]];
    if (cells[n][1] == 3) to[cells[n][0]] = n;
  }
}

static void show(const double *u) {
  for (int i = 0; i < 4 * N; i++) printf("%a\n", u[i]);
}

int main(void) {
  double *u = malloc(4 * N * sizeof *u);
  struct link *links = calloc(N, sizeof *links);
  for (int i = 0; i < 4 * N; i++) u[i] = rand() % 100;
  for (int n = 0; n < N; n++) links[n] = (struct link){N + n * 5 % N, n / 2, rand() % 9};
  for (int round = 0; round < 14; round++) {
    if (round == 3) links[40].from = links[2].to; // reads what an earlier iteration has written
    if (round == 5) links[40].from = links[40].to; // its own cell
    if (round == 7) links[40].from = 0;
    if (round == 8) redirect(N, links, N, N - 1); // two stores to one cell
    if (round == 11) redirect(N, links, 3 * N, N); // further cells
    pass_on(N, links, u);
    if (round % 4 == 1) show(u);
  }

  double *rows[8];
  int cells[N][2];
  for (int r = 0; r < 8; r++) rows[r] = u + 20 * r + rand() % 1;
  for (int n = 0; n < N; n++) cells[n][0] = n % 8 + rand() % 1, cells[n][1] = n / 8;
  mark(N, cells, rows);
  cells[N - 1][1] = 0;
  mark(N, cells, rows);
  show(u);

  double *volatile same = u;
  sift(cells, u + N, u, u + 2 * N);
  sift(cells, u, same, u + 2 * N);
  show(u);

  for (int n = 0; n < N; n++) links[n].to = n + rand() % 1;
  raise_all(u);
  int *volatile words = (int *)links;
  rewire(N - 1, links, words, u);
  for (int n = 0; n < N; n++) printf("%a\n", links[n].old);
  return 0;
}
