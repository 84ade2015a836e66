// The master launches an `omp for` for its team, if all threads come to it with the same values.
// RUN: export OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive
// RUN: %same_output %t gcc -O1 -fopenmp %s
// RUN: FileCheck %s < %t.json
// RUN: %looplift report --dump=guards %s -- -fopenmp | FileCheck %s --check-prefix=GUARDS
// RUN: for setting in LOOPLIFT_OFFLOAD=never LOOPLIFT_SWITCH_AFTER=3 LOOPLIFT_RANDOM_CLOCK=1 \
// RUN:   LOOPLIFT_RANDOM_CLOCK=2 LOOPLIFT_CHECK=1 LOOPLIFT_PROFILE=1; do \
// RUN:   env $setting %t.lifted | diff - %t.expected || exit 1; done
// RUN: %looplift build --emulate --audit gcc -fopenmp %s -o %t.audited
// RUN: %t.audited | diff - %t.expected
// RUN: export OMP_NUM_THREADS=1 && %t.plain > %t.alone && %t.lifted | diff - %t.alone
#include <omp.h>
#include <stdio.h>

enum { N = 300 };
static long u[N], v[N], total;
static int steps = 3;

struct gain {
  int factor, offset;
};

static void show(void) {
  unsigned long hash = 0;
  for (int i = 0; i < N; i++)
    hash = hash * 31 + u[i] + 7 * v[i];
  printf("%lx %ld\n", hash, total);
}

static void add(int term) {
#pragma omp for nowait schedule(static)
  // CHECK-DAG: "line": [[#@LINE+1]],{{.*}}"device_runs": 4, "host_runs": 1,{{.*}}"in-team"
  for (int i = 0; i < N; i++)
    u[i] += term * i;
}

static void scale(struct gain gain) {
#pragma omp for
  // CHECK-DAG: "line": [[#@LINE+1]],{{.*}}"device_runs": 3, "host_runs": 1,{{.*}}"in-team"
  for (int i = 0; i < N; i++)
    v[i] = u[i] * gain.factor + gain.offset;
}

// One site, in which each thread works out `mean` for itself.
static void centre(void) {
  long mean;
#pragma omp single
  total = 0;
#pragma omp for reduction(+ : total)
  // CHECK-DAG: "line": [[#@LINE+1]],{{.*}}"device_runs": 3, "host_runs": 0
  for (int i = 0; i < N; i++)
    total += v[i];
  mean = total / N;
#pragma omp for
  for (int i = 0; i < N; i++)
    u[i] -= mean;
}

static void gather(void) {
  long part = 0;
#pragma omp for nowait
  // CHECK-DAG: "line": [[#@LINE+1]],{{.*}}"device_runs": 3, "host_runs": 0
  for (int i = 0; i < N; i++)
    part += u[i] % 5;
#pragma omp critical
  total += part;
#pragma omp barrier
}

// These depend on the team.
static void census(void) {
  long part = 1, last = -1;
#pragma omp for
  for (int i = 0; i < N; i++)
    part += u[i] % 5;
#pragma omp critical
  total += part;
#pragma omp for
  for (int i = 0; i < N; i++)
    v[i] += last = i;
#pragma omp atomic
  total += last;
}

static void perhaps(int shares, int term) {
  if (shares)
    add(term);
}

// The master alone runs this loop, in which it shares nothing.
static void repeat(int times, int shares) {
  for (int each = 0; each < times; each++)
    if (shares) {
#pragma omp for
      for (int i = 0; i < N; i++)
        v[i] += each;
    }
}

int main(int argc, char **argv) {
#pragma omp parallel firstprivate(steps)
  for (int step = 0; step < steps; step++) {
    add(step + 1);
#pragma omp barrier
    scale((struct gain){2, step});
    centre();
    gather();
#pragma omp single
    u[step] += printf("%ld\n", total + v[7]);
  }
  show();

#pragma omp parallel default(none)
  {
    perhaps(1, 5);
    add(omp_get_thread_num());
#pragma omp barrier
    scale((struct gain){3, omp_get_thread_num()});
    census();
  }
  show();

#pragma omp parallel
  {
    if (omp_get_thread_num() == 0)
      repeat(2, argc > 1);
    repeat(2, 1);
    repeat(3, 1);
  }
  show();

  // GUARDS: meetings.c:[[#@LINE+2]]: UNSEEN_BLOCK
  for (int step = 0; step < 2; step++) {
#pragma omp parallel default(none)
    repeat(1, 1);
  }
  show();
  return 0;
}
