// A region in which one thread comes to a site alone must not wait for the others in each run.
// RUN: export OMP_NUM_THREADS=2
// RUN: %same_output %t gcc -O1 -fopenmp %s
// RUN: timeout 30 %t.lifted
// RUN: FileCheck %s < %t.json
#include <stdio.h>

enum { N = 200 };
static int u[N], v[N];

static void repeat(int *cells, int shares) {
  for (int each = 0; each < 2; each++)
    if (shares) {
#pragma omp for
      for (int i = 0; i < N; i++)
        cells[i] += i + each;
    }
}

static void advance(void) {
#pragma omp for
  // CHECK: "line": [[#@LINE+1]],{{.*}}"device_runs": 40, "host_runs": 0
  for (int i = 0; i < N; i++)
    v[i] += u[i];
}

int main(int argc, char **argv) {
  for (int step = 0; step < 40; step++) {
#pragma omp parallel
    {
      repeat(u, 1);
#pragma omp single
      repeat(v, argc > 1);
    }
#pragma omp parallel
    advance();
  }
  printf("%d %d\n", u[5], v[N - 1]);
  return 0;
}
