// Time tiles, swaps and structs of arrays keep the bits, whatever the host does between.
// RUN: env LOOPLIFT_EAGER=1 %same_output %t gcc %s
// RUN: FileCheck %s < %t.json
// Each loop of 9 steps makes 2 time tiles; not the one whose rows touch, or whose rate changes.
// CHECK-DAG: "passes": 6,
// CHECK-DAG: "swaps": 4,
// CHECK-DAG: "transpositions": {{[1-9]}}
// Small arrays get none of it.
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_STATS=%t.json %t.lifted | diff - %t.expected
// RUN: FileCheck %s --check-prefix=SMALL < %t.json
// SMALL: "passes": 0, "swaps": 0, "palettes": 0, "sorts": 0, "transpositions": 0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NI = 7, NJ = 61, NK = 67, CELLS = NI * NJ * NK };

static void show(const void *memory, size_t size) {
  unsigned long hash = 0;
  for (size_t at = 0; at < size; at++) hash = hash * 1000003 + ((const unsigned char *)memory)[at];
  printf("%lx\n", hash);
}

static float *noise(int seed) {
  float *cells = malloc(CELLS * sizeof *cells);
  for (int at = 0; at < CELLS; at++) cells[at] = (at * seed % 101) / 64.0f;
  return cells;
}

static void cube(float v[][NJ][NK], float u[][NJ][NK], float source[][NJ][NK]) {
  for (int i = 1; i < NI - 1; i++)
    for (int j = 1; j < NJ - 1; j++)
      for (int k = 1; k < NK - 1; k++)
        v[i][j][k] = 0.1f * (u[i - 1][j][k] + 2 * u[i + 1][j][k] + u[i][j - 1][k] - u[i][j + 1][k] + u[i][j][k - 1] +
                             3 * u[i][j][k + 1]) + source[i][j][k] * 0.01f + i - k;
}

static void sheet(float *v, const float *u, int rows, int n, int first, float rate) {
  for (int i = 2; i < rows - 1; i++)
    for (int j = first; j < n - 1; j++)
      v[i * n + j] = rate * (u[(i - 1) * n + j - 1] + u[(i + 1) * n + j + 1] - u[i * n + j - 1]) + u[i * n + j];
}

// The two arrays have different walls, and both are read afterwards.
static void steps(int kind) {
  float *u = noise(7), *v = noise(13), *source = noise(29);
  for (int step = 0; step < 9; step++) {
    if (kind == 0)
      cube((void *)v, (void *)u, (void *)source);
    else
      sheet(v, u, kind == 1 ? 40 : 600, kind == 1 ? 700 : 41, kind != 3, kind == 4 ? 0.01f * step : 0.1f);
    float *before = u;
    u = v, v = before;
  }
  show(u, CELLS * sizeof *u), show(v, CELLS * sizeof *v);
  free(u), free(v), free(source);
}

// The copy takes in the walls, and the step overwrites only the interior.
static void copies_first(int rows, int n) {
  float *u = noise(5), *old = noise(11);
  for (int step = 0; step < 4; step++) {
    memcpy(old, u, CELLS * sizeof *u);
    sheet(u, old, rows, n, 1, 0.1f);
    u[step] = step;
  }
  show(u, CELLS * sizeof *u), show(old, CELLS * sizeof *old);
  free(u), free(old);
}

struct body {
  double x, speed;
  float charge;
  short kind;
  char alive;
};

static void bodies(int n) {
  struct body *all = calloc(n, sizeof *all), *others = calloc(n, sizeof *others);
  for (int step = 0; step < 6; step++) {
    for (int i = 1; i < n; i++) {
      all[i].speed += 0.1 * i - others[i - 1].x * all[i].charge;
      all[i].x += all[i].speed;
      all[i].charge += all[i].kind++;
      if (i % 3 == step) all[i].alive = 1;
    }
    printf("%a %d\n", all[200].x, all[301].alive);
    all[130].charge = step;
    if (step == 3) memcpy(others, all, n * sizeof *all);
  }
  show(all, n * sizeof *all);
  free(all), free(others);
}

int main(void) {
  for (int kind = 0; kind < 5; kind++) steps(kind);
  copies_first(NI * NJ, NK);
  bodies(5000);
}
