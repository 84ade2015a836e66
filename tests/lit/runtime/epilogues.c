// Statements after a stencil run at the end of its kernel, and see all that it stored.
// RUN: gcc %s -o %t.plain && %t.plain > %t.expected
// RUN: %looplift build --emulate gcc %s -o %t
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_EAGER=1 LOOPLIFT_STATS=%t.json %t | diff - %t.expected
// RUN: FileCheck %s --check-prefix=EPILOGUE < %t.json
// RUN: %looplift build --emulate --disable=riders gcc %s -o %t
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_EAGER=1 LOOPLIFT_STATS=%t.json %t | diff - %t.expected
// RUN: FileCheck %s --check-prefix=ALONE < %t.json
// RUN: %looplift report %s --dump=plan | FileCheck %s --match-full-lines
// Of six steps, two have no cells and so no kernel to take an epilogue.
// EPILOGUE: "launches": 14,
// ALONE: "launches": 24,
#include <stdio.h>

enum { N = 72, STEPS = 6 };
static float e[N][N], h[N][N], trace[STEPS];

// CHECK-LABEL: site looplift_driven_{{.*}}
// CHECK-NEXT: kernel; {{.*}} cells a thread; the next as its epilogue
static void driven(int step, int rows, int from, int x) {
  for (int i = 1; i < rows; i++)
    for (int j = 1; j < N; j++) e[i][j] += 0.5f * (h[i][j] - h[i - 1][j]) + 1;
  for (int i = from; i < rows; i++)
    for (int j = 0; j < N; j++) e[i][j] *= 0.75f;
  e[x][N - x] += 0.25f * step;
  trace[step] = e[x][N - x] + e[N - 1][1];
}

// CHECK-LABEL: site looplift_diffused_{{.*}}
// CHECK-NEXT: kernel; {{.*}} cells a thread; the next as its epilogue
static void diffused(int x) {
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++) h[i][j] = 0.2f * (e[i - 1][j] + e[i][j + 1]);
  h[x][x] += e[x][1];
}

static void show(void) {
  for (int i = 0; i < N * N; i++) printf("%a ", e[i / N][i % N] + h[i / N][i % N]);
  for (int step = 0; step < STEPS; step++) printf("%a\n", trace[step]);
}

int main(int argc, char **argv) {
  // Boxes that lie apart, boxes that overlap and so take turns, and no cells at all.
  const int rows[] = {N, N, 0}, from[] = {N, 30, 0};
  for (int step = 0; step < STEPS; step++) {
    driven(step, rows[step % 3], from[step % 3], 32 + argc);
    printf("%d\n", step);
    diffused(32 + argc);
  }
  show();
}
