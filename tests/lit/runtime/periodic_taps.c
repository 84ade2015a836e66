// A loop over taps that go round the ends makes time tiles, though one of its trips stays put.
// RUN: env LOOPLIFT_EAGER=1 %same_output %t gcc %s
// RUN: FileCheck %s < %t.json
// CHECK: "passes": {{[1-9]}}
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const int n = 22 + argc;
  float *u = malloc(n * n * sizeof *u), *v = malloc(n * n * sizeof *v);
  for (int c = 0; c < n * n; c++) u[c] = rand() % 9;
  for (int step = 0; step < 12; step++) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        float sum = 0;
        for (int m = -1; m <= 1; m++) sum += (m + 2) * u[(i + m + n) % n * n + j] - u[i * n + (j + m + n) % n];
        v[i * n + j] = 0.25f * sum;
      }
    float *old = u;
    u = v;
    v = old;
  }
  for (int c = 0; c < n * n; c++) printf("%a %a\n", u[c], v[c]);
}
