// Ragged rows take no more device memory than they need, whichever nest meets them first.
// RUN: env LOOPLIFT_EAGER=1 %same_output %t gcc %s
// RUN: FileCheck %s --check-prefix=PACKED < %t.json
// RUN: env LOOPLIFT_EAGER=1 LOOPLIFT_CHECK=1 %same_output %t gcc %s
// The arrays have 243,160 bytes, and their boxes 1,130,000.
// PACKED: "peak_device_bytes": {{[23][0-9]{5},}}
// PACKED-NOT: "host_runs": {{[1-9]}}
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  float weight;
  double flow;
} Edge;

static void halve(double *row, int count) {
  for (int m = 0; m < count; m++) row[m] *= 0.5;
}

static void spread(double **plane, int n) {
  for (int l = 1; l < n; l++)
    for (int m = 0; m <= l; m++) plane[l][m] += m - 0.25 * l;
}

int main(int argc, char **argv) {
  const int n = 99 + argc;
  double ***c = malloc(3 * sizeof *c), **upper = malloc(n * sizeof *upper);
  for (int z = 0; z < 3; z++) {
    c[z] = malloc(n * sizeof **c);
    for (int l = 0; l < n; l++) c[z][l] = calloc(l + 1, sizeof ***c);
  }
  for (int l = 0; l < n; l++) upper[l] = (double *)calloc(n - l, sizeof **upper) - l;
  int *degree = malloc(n * sizeof *degree);
  Edge **edges = malloc(n * sizeof *edges);
  for (int l = 0; l < n; l++) {
    degree[l] = l == 7 ? 500 : rand() % 4 * 30;
    edges[l] = degree[l] ? malloc(degree[l] * sizeof **edges) : NULL;
    for (int e = 0; e < degree[l]; e++) edges[l][e] = (Edge){rand() % 9, rand() % 5};
  }
  for (int step = 0; step < 3; step++) {
    for (int l = 0; l < n; l++) c[1][l][0] += l;
    printf("%a\n", c[1][9][0]);
    for (int z = 0; z < 3; z++)
      for (int l = 0; l < n; l++)
        for (int m = 0; m <= l; m++) c[z][l][m] += z + 0.125 * m + upper[m][l];
    c[2][50][3] = step;
    spread(c[2], n);
    printf("%a\n", c[2][50][3]);
    halve(c[0][n - 1], n);
    printf("%a\n", c[0][n - 1][4]);
    for (int l = 0; l < n; l++)
      for (int m = l; m < n; m++) upper[l][m] = c[0][m][l] - c[0][0][0];
    printf("%a\n", upper[3][70]);
    for (int l = 0; l < n; l++)
      for (int e = 0; e < degree[l]; e++) edges[l][e].flow += edges[l][e].weight * upper[0][l];
  }
  for (int l = 0; l < n; l++) {
    for (int m = 0; m <= l; m++) printf("%a %a %a %a\n", c[0][l][m], c[1][l][m], c[2][l][m], upper[m][l]);
    for (int e = 0; e < degree[l]; e++) printf("%a\n", edges[l][e].flow);
  }
}
