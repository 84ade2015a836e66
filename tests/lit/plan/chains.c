// Single loops fuse across calls, branches and index lists, unless few of them would.
// RUN: %looplift report %s --dump=plan | FileCheck %s --implicit-check-not=_to_
// RUN: %looplift report %s --dump=plan --skip %s:14 | FileCheck %s --check-prefix=SKIP
// SKIP-NOT: _to_
// RUN: %same_output %t gcc -O1 %s
#include <stdio.h>

enum { N = 300 };
static double volume[2 * N], e[N + 1], p[N + 1], q[N + 1];
static int list[N];

static void pressure(double *to, const double *energy, int n) {
  // It is also called with one array for both.
  for (int i = 0; i < n; i++) to[i] = energy[i] / volume[list[i]];
}

// CHECK: site looplift_update_[[@LINE+2]]_to_[[@LINE+6]]
static void update(double *to, double *energy, int n, int limits) {
  for (int i = 0; i < n; i++) energy[i] += 0.5 * q[i];
  pressure(to, energy, n);
  if (limits)
    for (int i = 0; i < n; i++) to[i] = to[i] > 9 ? 9 : to[i];
  for (int i = 0; i < n; i++) q[i] = to[i] - energy[i] / 3;
}

static void shift(int n) {
  for (int i = 0; i < n; i++) e[i] += q[i + 1];
  pressure(q, e + 1, n);
  for (int i = 0; i < n; i++) p[i] = q[i + 1] + volume[list[i]];
}

int main(void) {
  for (int i = 0; i < 2 * N; i++) volume[i] = 1 + i % 7, list[i / 2] = i * 7 % (2 * N), q[i / 2] = i;
  for (int step = 0; step < 6; step++) {
    printf("%a %a %a\n", p[17], e[N - 1], q[40]);
    update(step % 3 ? p : e + step % 2, e, N - step, step < 4);
    list[step] = 2 * N - 1;
    shift(N);
  }
}
