/* 50 million `double`, in a program with threads */
#include "steps.h"

#include <pthread.h>
#include <stdlib.h>

static void *idle(void *unused) { return unused; }

int main(void) {
  pthread_t other;
  pthread_create(&other, NULL, idle, NULL);
  const int n = 50000000;
  double *a = calloc(n, sizeof *a);
  for (int step = 0; step < STEPS; step++) {
    time_step(step, 0);
    for (int i = 0; i < n; i++)
      a[i] = 0.5 * a[i] + i;
  }
  time_step(STEPS, 8.0 * n);
  pthread_join(other, NULL);
  printf("%a %a\n", a[77], a[n - 1]);
}
