// Stores to three or more components show the size of a plane, which no counter does. Two may be
// rows of one plane.
// RUN: %looplift report %s | FileCheck %s
// RUN: %same_output %t gcc -O1 %s
// RUN: python3 %S/../runtime/Inputs/runs.py %t.json | FileCheck %s --check-prefix=RUNS
#include <stdio.h>
#include <stdlib.h>

#define AT(v, j, i) ((i) + nx * ((j) + (ny + 2) * (v)))

// CHECK-DAG: :[[@LINE+3]]:{{.*}}threads over i, j{{$}}
// RUNS: [[@LINE+2]]: 1 on the device, 0 on the host
void fill(int nx, int ny, int first, double *u) {
  for (int i = 0; i < nx - first; i++)
    for (int j = 1; j <= ny; j++) {
      u[AT(0, j, first + i)] = i;
      u[AT(3, j, first + i)] = j;
      u[AT(1, j, first + i)] += i * j;
    }
}

// CHECK-DAG: :[[@LINE+3]]:{{.*}}threads over i{{(; with .*)?$}}
// RUNS: [[@LINE+2]]: 1 on the device, 0 on the host
void spread(int nx, int ny, int reach, double *u) {
  for (int j = 0; j < ny; j++)
    for (int i = 0; i < nx; i++) {
      u[j * nx + i] *= 0.5;
      u[(j + reach) * nx + i] += u[j * nx + i];
    }
}

int main(void) {
  double *u = calloc(4 * 42 * 40, sizeof *u);
  fill(40, 40, 2, u);
  spread(40, 100, 3, u);
  for (int i = 0; i < 4 * 42 * 40; i++) printf("%a\n", u[i]);
  return 0;
}
