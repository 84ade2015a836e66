// The flags of a pipeline are played through at launch, and the sweep becomes a wavefront.
// RUN: export OMP_NUM_THREADS=2
// RUN: %looplift report %s --dump=handshakes -- -fopenmp | FileCheck %s
// RUN: %same_output %t gcc -O1 -fopenmp %s
// RUN: FileCheck %s --check-prefix=RUNS < %t.json
// RUN: env LOOPLIFT_SWITCH_AFTER=1 %t.lifted | diff - %t.expected
#include <stdio.h>

enum { N = 40 };
static double u[N][N][N];
static int ready[N], counted[N];

static void plane(int k, int last) {
#pragma omp for nowait schedule(static)
  for (int j = 1; j < N; j++) {
    while (j > 1 && !ready[j - 1]) {
#pragma omp flush
    }
    while (j < N - 1 && ready[j]) {
#pragma omp flush
    }
    for (int i = 1; i < N; i++)
      u[k][j][i] = (u[k - 1][j][i] + u[k][j - 1][i] + u[k][j][i - 1]) / 4 + i;
#pragma omp flush
    if (j < last)
      ready[j] = 1;
    if (j > 1)
      ready[j - 1] = 0;
  }
}

// CHECK-LABEL: {{^}}sweep:
// CHECK: ready_played
// CHECK-NOT: ready({{.*}}) =
// RUNS: "line": [[#@LINE+2]],{{.*}}"device_runs": 2,
static void sweep(int last) {
  for (int k = 1; k < N; k++)
    plane(k, last);
}

// Its flags are results too.
// CHECK-LABEL: {{^}}steps:
// CHECK-NOT: counted_played
// CHECK-LABEL: {{^}}backwards:
static void steps(void) {
#pragma omp for schedule(static)
  for (int j = 1; j < N; j++) {
    while (j > 1 && !counted[j - 1]) {
#pragma omp flush
    }
    for (int i = 0; i < N; i++)
      u[1][j][i] += u[1][j - 1][i];
#pragma omp flush
    counted[j] = counted[j - 1] + 1;
  }
}

// The first thread waits for the second, so the source's order is not that of the run.
static void backwards(void) {
  static int done[2];
#pragma omp for schedule(static)
  for (int half = 0; half < 2; half++) {
    while (half == 0 && !done[1]) {
#pragma omp flush
    }
    for (int j = 0; j < N; j++)
      for (int i = 0; i < N; i++)
        u[2][j][i] = u[2][j][i] / 2 + half;
#pragma omp flush
    done[1] = half;
  }
}

// These read the flags by another name.
// CHECK-LABEL: {{^}}bytes:
// CHECK-NOT: ready_played
#define PIPELINE(term)                                                                             \
  _Pragma("omp for schedule(static)") for (int j = 1; j < N; j++) {                                \
    while (j > 1 && !ready[j - 1]) {                                                               \
      _Pragma("omp flush")                                                                         \
    }                                                                                              \
    for (int i = 0; i < N; i++)                                                                    \
      u[3][j][i] += term;                                                                          \
    if (j > 1)                                                                                     \
      ready[j - 1] = 0;                                                                            \
    _Pragma("omp flush") if (j < N - 1) ready[j] = 1;                                              \
  }

static void bytes(const char *flags) { PIPELINE(flags[(j - 1) * sizeof(int)]) }
static void cell(const int *flag) { PIPELINE(*flag) }

int main(void) {
#pragma omp parallel
  {
    bytes((const char *)ready);
    cell(&ready[6]);
#pragma omp single
    printf("%a %a\n", u[3][7][1], u[3][9][1]);
  }
#pragma omp parallel
  for (int step = 0; step < 3; step++) {
    // The last sweep leaves a flag raised.
    sweep(step < 2 ? N - 1 : N);
#pragma omp barrier
#pragma omp single
    printf("%a %d\n", u[N - 1][N - 1][N - 1], ready[N - 1]);
  }
#pragma omp parallel
  backwards();
#pragma omp parallel
  steps();
  printf("%a %a %d\n", u[1][N - 1][7], u[2][5][6], counted[N - 1]);
  return 0;
}
