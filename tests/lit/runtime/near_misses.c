// What the runtime keeps from launch to launch, each with the change that must end it; boxes that
// overlap, a counter that wraps, and tiles whose spare cells lie far outside their arrays.
// RUN: env LOOPLIFT_EAGER=1 %same_output %t gcc %s
// RUN: FileCheck %s < %t.json
// CHECK-DAG: "palettes": {{[1-9]}}
// CHECK-DAG: "swaps": {{[1-9]}}
#include <stdio.h>

enum { N = 44, CELLS = N * N, FAR = 10000 };
static float u[CELLS], v[CELLS], c[CELLS];
static int picks[N];
static volatile int three = 3;

static void show(const float *cells) {
  double sum = 0;
  for (int at = 0; at < CELLS; at++) sum = 0.999 * sum + cells[at];
  printf("%a\n", sum);
}

static void copied_steps(int n) {
  for (int step = 0; step < 8; step++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) v[i * n + j] = c[i * n + j] * (u[i * n + j - 1] + u[i * n + j + n]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) u[i * n + j] = v[i * n + j];
    if (step == 4) c[5 * n + 5] = three;
  }
}

static void gathers(int n, float *to, const float *from) {
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < n; i++) to[i] += from[picks[i]];
    picks[7] = 500 * step + three;
  }
}

static void overlapping_boxes(int n, float *cells) {
  for (int i = 0; i < n * n - 300; i++) cells[i] += i;
  for (int i = 300; i < n * n; i++) cells[i] *= 0.5f;
}

static void strided(int n, float *to, const float *from) {
  for (int i = 1; i < n - 3; i++) to[i] += from[i * FAR];
}

static void wrapping_counter(unsigned char last, float *cells) {
  for (unsigned char i = 200; i < last; i += 100) cells[i] += 1;
}

int main(int argc, char **argv) {
  const int n = N - 1 + argc;
  for (int at = 0; at < n * n; at++) u[at] = at % 13, v[at] = at % 7, c[at] = 0.25f * (1 + at % 3);
  copied_steps(n), show(u), show(v);
  static float table[CELLS], column[N * FAR];
  for (int at = 0; at < CELLS; at++) table[at] = at * three, column[at] = at % 5 * three;
  gathers(n, u, table), show(u);
  overlapping_boxes(n, v), show(v);
  strided(n, c, column), show(c);
  wrapping_counter(247 + three, v), show(v);
  return 0;
}
