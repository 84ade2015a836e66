// Nests that look their coefficients up by a material's number are fused as plain ones are. One
// inspection serves all their steps, and they go back to their own sites if the numbers keep changing.
// RUN: %looplift report %s | FileCheck %s --check-prefix=REPORT
// RUN: %same_output %t gcc -O0 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s --implicit-check-not='{{[1-9][0-9]*}} on the host'
// RUN: python3 -c "import json; print(json.load(open('%t.json'))['launches'])" | FileCheck %s --check-prefix=LAUNCHES
#include <stdio.h>
#include <stdlib.h>

enum { N = 24, CELLS = N * N, KINDS = 3000 };
struct medium { float keep, gain; };

// REPORT: :[[@LINE+3]]:{{.*}}(fused: 3 nests)
// CHECK: [[@LINE+2]]: 16 on the device
static void rows(float **a, float **b, float **c, short **kind, const struct medium *media) {
  for (int i = 1; i < N; i++)
    for (int j = 1; j < N; j++) a[i][j] = media[kind[i][j]].keep * a[i][j] + c[i][j];
  for (int i = 1; i < N; i++)
    for (int j = 1; j < N; j++) b[i][j] += media[kind[i - 1][j]].gain * c[i][j];
  for (int i = 1; i < N; i++)
    for (int j = 1; j < N; j++) c[i][j] -= 0.25f * (a[i][j] + b[i][j]);
}

// REPORT: :[[@LINE+3]]:{{.*}}(fused: 2 nests)
// CHECK: [[@LINE+2]]: 16 on the device
static void flat(float *u, float *v, const long *kind, const float *keep) {
  for (int c = 0; c < CELLS; c++) u[c] = keep[kind[c]] * u[c] + v[c];
  for (int c = 0; c < CELLS; c++)
    if (kind[c] != 3) v[c] -= keep[kind[c]] * u[c];
}

// Near miss: the run writes the numbers itself. The nests in front of the lookup are still fused.
// REPORT: :[[@LINE+3]]:{{.*}}(fused: 2 nests)
// REPORT: :[[@LINE+4]]:{{.*}}threads over c{{$}}
void melt(float *u, float *v, int *kind, const float *keep) {
  for (int c = 0; c < CELLS; c++) kind[c] += u[c] > 1;
  for (int c = 0; c < CELLS; c++) v[c] += u[c];
  for (int c = 0; c < CELLS; c++) u[c] *= keep[kind[c]];
}

int main(void) {
  float *a[N], *b[N], *c[N], *keep = malloc(KINDS * sizeof *keep);
  float *u = calloc(CELLS, sizeof *u), *v = calloc(CELLS, sizeof *v);
  short *kind[N];
  long *number = malloc(CELLS * sizeof *number);
  struct medium *media = malloc(KINDS * sizeof *media);
  for (int m = 0; m < KINDS; m++) media[m].gain = media[m].keep = keep[m] = rand() % 100 / 128.0f;
  for (int i = 0; i < N; i++) {
    a[i] = calloc(N, sizeof **a), b[i] = calloc(N, sizeof **b), c[i] = calloc(N, sizeof **c);
    kind[i] = malloc(N * sizeof **kind);
    for (int j = 0; j < N; j++) number[i * N + j] = kind[i][j] = c[i][j] = v[i * N + j] = rand() % 5;
  }
  // Each function takes one launch in 10 steps. In the last 6, each of its nests takes one.
  // LAUNCHES: {{^}}50{{$}}
  for (int step = 0; step < 16; step++) {
    if (step >= 9) number[step] = kind[3][step] = 150 * step;
    rows(a, b, c, kind, media);
    flat(u, v, number, keep);
    printf("%a %a %a %a\n", a[3][9], b[4][step], u[step], v[12]);
  }
  return 0;
}
