// The barrier of an `omp for` finishes the tasks in front of it, in a team of one too.
// RUN: export OMP_NUM_THREADS=1
// RUN: %same_output %t gcc -O1 -fopenmp %s
// RUN: FileCheck %s < %t.json
#include <stdio.h>

enum { N = 200 };
static int u[N], gain = 1;

static void advance(int term) {
#pragma omp for
  // CHECK: "line": [[#@LINE+1]],{{.*}}"device_runs": 1, "host_runs": 2
  for (int i = 0; i < N; i++)
    u[i] += term * i;
}

int main(void) {
  advance(1);
#pragma omp parallel
  {
#pragma omp single nowait
#pragma omp task
    gain = 5;
    advance(1);
    advance(gain);
  }
  printf("%d %d\n", u[5], u[N - 1]);
  return 0;
}
