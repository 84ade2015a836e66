// An OpenMP construct that stays on the host takes guards, if they can say all that it touches.
// RUN: env OMP_NUM_THREADS=3 %same_output %t gcc -O1 -fopenmp %s
// RUN: env OMP_NUM_THREADS=3 LOOPLIFT_OFFLOAD=never %t.lifted | diff - %t.expected
// RUN: %looplift report --dump=guards %s -- -fopenmp | FileCheck %s --implicit-check-not=TEAM
// RUN: FileCheck %s --check-prefix=STATISTICS < %t.json
#include <stdio.h>
#include <stdlib.h>

enum { N = 60000, FEW = 8 };
static double u[N], picked[FEW], sums[2];
static unsigned short seeds[N][3];

static void step(void) {
  for (int i = 0; i < N; i++)
    u[i] = u[i] / 2 + i % 16;
  for (int i = 0; i < 2; i++)
    sums[i] = u[i];
}

static double pick(int i) { return u[nrand48(seeds[i]) % N]; }

int main(void) {
  for (int t = 0; t < 2; t++) {
    double total = 0;
    step();
    // CHECK: teams.c:[[#@LINE+2]]: TEAM
    // CHECK: teams.c:[[#@LINE+1]]: PLAIN_COPY
#pragma omp parallel default(none) shared(picked, u) firstprivate(t) reduction(+ : total) num_threads(t + 2)
    {
#pragma omp for schedule(dynamic, 1)
      for (int i = 0; i < FEW; i++)
        total += picked[i] = pick(i);
#pragma omp single
      u[t] += picked[3];
    }
    printf("%g\n", total);

    // Its guards cost more than moving everything.
    step();
    // CHECK: teams.c:[[#@LINE+2]]: TEAM
    // STATISTICS: "cause": "{{.*}}teams.c:[[#@LINE+1]]: OpenMP"
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      u[i] += nrand48(seeds[i]) % 4;

    // These touch memory that their text does not show, or order other threads.
    step();
    // CHECK: teams.c:[[#@LINE+1]]: UNSEEN_BLOCK
#pragma omp parallel for reduction(+ : sums[ : 2])
    for (int i = 0; i < FEW; i++)
      sums[i % 2] += nrand48(seeds[i]) % 4;
    printf("%g\n", sums[1]);
    step();
    // CHECK: teams.c:[[#@LINE+1]]: UNSEEN_BLOCK
#pragma omp parallel for if (u[5] > 1)
    for (int i = 0; i < FEW; i++)
      picked[i] = nrand48(seeds[i]) % 4;
    step();
    // CHECK: teams.c:[[#@LINE+1]]: UNSEEN_BLOCK
#pragma omp parallel for
    for (int i = 0; i < FEW; i++) {
#pragma omp atomic
      u[3] += nrand48(seeds[i]) % 4;
    }
    step();
    // CHECK: teams.c:[[#@LINE+1]]: UNSEEN_BLOCK
#pragma omp parallel for
    for (int i = 0; i < (int)u[2]; i++)
      picked[i % FEW] = nrand48(seeds[i]) % 1;
    printf("%g %g %g\n", u[3], u[t], u[N - 1]);
  }
  return 0;
}
