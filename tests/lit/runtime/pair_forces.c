// Newton's third law in loops whose lengths are data: threads count their additions.
// RUN: %looplift report %s | FileCheck %s
// RUN: %same_output %t gcc -O0 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s --check-prefix=RUNS
// RUN: env LOOPLIFT_EAGER=1 %t.lifted | diff - %t.expected
// RUN: %looplift build --emulate --disable=early-checks gcc -O0 %s -o %t.late
// RUN: %t.late | diff - %t.expected
#include <stdio.h>

enum { Side = 7, Cells = Side * Side, Most = 6, Atoms = Cells * Most };
struct Grid {
  int side;
} grid = {Side};
static int count[Cells], head[Cells], next[Atoms];
static double x[Atoms], f[Atoms];

static int around(const struct Grid *g, int c, int *cells) {
  int cx = c % g->side, cy = c / g->side, n = 0;
  for (int y = cy - 1; y <= cy + 1; y++)
    for (int z = cx - 1; z <= cx + 1; z++)
      cells[n++] = (y + g->side) % g->side * g->side + (z + g->side) % g->side;
  return n;
}

double buckets(const struct Grid *g, int cells) {
  double energy = 0;
  int near[9];
  // CHECK: pair_forces.c:[[@LINE+2]]:{{.*}}threads over c; sum into 'energy'; ordered scatter into 'f'; private 'near'
  // RUNS: {{^}}[[@LINE+1]]: 2 on the device, 0 on the host
  for (int c = 0; c < cells; c++) {
    if (count[c] == 0) continue;
    const int n = around(g, c, near);
    for (int k = 0; k < n; k++)
      for (int i = c * Most; i < c * Most + count[c]; i++)
        for (int j = near[k] * Most; j < near[k] * Most + count[near[k]]; j++) {
          const double d = x[i] - x[j];
          if (j <= i || d * d > 0.3) continue;
          if (near[k] == c) energy += d * d;
          else energy -= d / 3;
          f[i] += d / 7;
          f[j] -= d / 7;
        }
  }
  return energy;
}

void chains(int cells) {
  // CHECK: pair_forces.c:[[@LINE+2]]:{{.*}}threads over c; ordered scatter into 'f'
  // RUNS: {{^}}[[@LINE+1]]: 2 on the device, 0 on the host
  for (int c = 0; c < cells; c++)
    for (int i = head[c]; i >= 0; i = next[i])
      for (int j = head[(c + 1) % cells]; j >= 0; j = next[j]) {
        f[i] += x[i] * x[j];
        f[j] -= x[i] * x[j] / 3;
      }
}

// An empty cell leaves the list as it was, and the last one's is read afterwards.
int kept(const struct Grid *g, int cells) {
  int near[9] = {0};
  // CHECK-NOT: pair_forces.c:[[@LINE+1]]:{{.*}}private 'near'
  for (int c = 0; c < cells; c++) {
    if (count[c] == 0) continue;
    around(g, c, near);
    for (int k = 0; k < 9; k++) f[c] += x[near[k]];
  }
  return near[4];
}

// Only one arm has slots.
void either(int n, int spreads) {
  for (int i = 0; i < n; i++)
    if (spreads) f[next[i] + 1] += x[i], f[i / 2] += x[i] / 3;
    else f[i / 3] -= x[i];
}

int main(void) {
  for (int step = 0; step < 2; step++) {
    for (int c = 0; c < Cells; c++) {
      count[c] = c == Cells - 1 ? 0 : (c * 5 + step) % (4 + 3 * step);
      head[c] = count[c] > 0 ? c * Most : -1;
      for (int i = c * Most; i < (c + 1) * Most; i++)
        x[i] = i * 37 % 101 / 97.0, next[i] = i + 1 < c * Most + count[c] ? i + 1 : -1;
    }
    printf("%a\n", buckets(&grid, Cells));
    chains(Cells);
    printf("%d\n", kept(&grid, Cells));
    either(Atoms - 1, step);
  }
  for (int i = 0; i < Atoms; i++) printf("%a\n", f[i]);
}
