// Under `default(none)`, a site's text names neither the runtime's variables nor those of callees.
// RUN: export OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive
// RUN: %same_output %t gcc -O1 -fopenmp %s
// RUN: FileCheck %s < %t.json
#include <stdio.h>

enum { N = 200 };
static long u[N], gain = 2;

static long scaled(int i) { return gain * i; }

int main(void) {
  long sum = 0;
#pragma omp parallel default(none) shared(u, sum)
  for (int step = 0; step < 3; step++) {
    long part = 0;
#pragma omp for
    // CHECK: "line": [[#@LINE+1]],{{.*}}"device_runs": 3, "host_runs": 0
    for (int i = 0; i < N; i++)
      part += u[i] += scaled(i);
#pragma omp critical
    sum += part;
#pragma omp barrier
#pragma omp single
    printf("%ld %ld\n", sum, u[7]);
  }
  return gain++ != 2;
}
