// A thread may wait, in front of a loop, for another that has passed it. A meeting must not hang.
// RUN: export OMP_NUM_THREADS=2
// RUN: %same_output %t gcc -O0 -fopenmp %s
// RUN: %looplift report %s -- -fopenmp | FileCheck %s
#include <omp.h>
#include <stdio.h>

enum { N = 200 };
static int u[N], turn, told;

static void advance(void) {
#pragma omp for nowait schedule(static)
  for (int i = 0; i < N; i++)
    u[i] += i;
}

int main(void) {
  // Nothing here shows that the threads wait for each other.
#pragma omp parallel
  {
    advance();
    while (turn != omp_get_thread_num()) {
    }
    advance();
    turn++;
  }
  // CHECK: off.c:[[#@LINE+1]]:{{.*}} may wait for each other at {{.*}}off.c:[[#@LINE+4]]
#pragma omp parallel
  {
    while (told != omp_get_thread_num()) {
#pragma omp flush
    }
    advance();
    told++;
  }
  printf("%d %d\n", u[5], u[N - 1]);
  return 0;
}
