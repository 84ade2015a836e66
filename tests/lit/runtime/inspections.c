// An inspector of linear subscripts goes by the ends of their loops, and gives way to a guess when
// its list keeps changing.
// RUN: %same_output %t gcc -O0 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
// RUN: python3 -c "import json; print(json.load(open('%t.json'))['bytes_to_host'] // 4000)" | FileCheck %s --check-prefix=LISTS
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000, WIDTH = 5, STEPS = 12 };

// The list is fetched once, and not in each step.
// LISTS: {{^[123]$}}
// CHECK: [[@LINE+2]]: 12 on the device, 0 on the host
static void gather(float *sum, const float *field, const int *first) {
  for (int i = 0; i < N; i++)
    for (int k = WIDTH; k > 0; k -= 2) sum[i] += field[first[i] - k];
}

int main(void) {
  float *sum = calloc(N, sizeof *sum), *field = malloc(200 * sizeof *field);
  int *first = malloc(N * sizeof *first);
  for (int c = 0; c < 200; c++) field[c] = c % 17;
  for (int step = 0; step < STEPS; step++) {
    for (int i = 0; i < N; i++) first[i] = WIDTH + i % 40 + 12 * step;
    gather(sum, field, first);
    if (step % 5 == 0) printf("%g\n", sum[step]);
  }
  printf("%g %g\n", sum[0], sum[N - 1]);
  return 0;
}
