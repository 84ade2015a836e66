// What all threads would compute alike goes into a table, unless the program may never compute it.
// RUN: %looplift report %s --dump=common-values | FileCheck %s
// RUN: %same_output %t gcc -O0 %s -lm
// RUN: python3 %S/../runtime/Inputs/runs.py %t.json | FileCheck %s --check-prefix=RUNS
#include <math.h>
#include <stdio.h>

enum { N = 300, Modes = 40 };
static double u[N], rate[Modes], mass[3] = {2, 3, 5};
static int kind[Modes];

// CHECK-LABEL: {{^}}modes:
// CHECK: for t
// CHECK-NEXT: for k
// CHECK: = exp(
// CHECK: common({{.*}}) = weight
// CHECK: for i
// CHECK-NOT: exp(
// CHECK: weight = common(
// RUNS: {{^}}[[@LINE+2]]: 3 on the device, 0 on the host
void modes(int n, int times, int count, const int *kinds) {
  for (int i = 0; i < n; i++)
    for (int t = times; t > 0; t -= 2) {
      const double age = t / 7.0;
      for (int k = 0; k < count; k++) {
        const double weight = exp(-rate[k] * age) / mass[kinds[k]], shift = sqrt(weight + k);
        const int isHeavy = kinds[k] > 1 && weight > 0.1;
        u[i] = u[i] * weight + (isHeavy ? shift : i);
      }
    }
}

// CHECK-LABEL: {{^}}under_a_branch:
// CHECK-NOT: common
// CHECK-LABEL: {{^}}main:
void under_a_branch(int n, int count, const int *kinds) {
  for (int i = 0; i < n; i++)
    if (u[i] < 0)
      for (int k = 0; k < count; k++) {
        const double weight = exp(-rate[k]) / mass[kinds[k]], shift = sqrt(weight + k);
        u[i] = u[i] * weight + shift;
      }
}

int main(int argc, char **argv) {
  for (int k = 0; k < Modes; k++) rate[k] = k / 9.0, kind[k] = k * k % 3 + k % 2;
  modes(N, 6 + argc, Modes, kind);
  modes(N - argc, 2, Modes - argc, kind + 1);
  modes(argc - 1, 2, Modes, NULL);
  under_a_branch(N, Modes, NULL);
  for (int i = 0; i < N; i += 9) printf("%a\n", u[i]);
}
