/* 50 million `double` under a mask, in a program with threads */
#include "steps.h"

#include <pthread.h>
#include <stdlib.h>

static void *idle(void *unused) { return unused; }

int main(void) {
  pthread_t other;
  pthread_create(&other, NULL, idle, NULL);
  const int n = 50000000;
  double *a = calloc(n, sizeof *a);
  char *wet = malloc(n);
  for (int i = 0; i < n; i++)
    wet[i] = i % 7;
  for (int step = 0; step < STEPS; step++) {
    time_step(step, 0);
    for (int i = 0; i < n; i++)
      if (wet[i])
        a[i] = 0.5 * a[i] + i;
  }
  time_step(STEPS, 9.0 * n);
  pthread_join(other, NULL);
  printf("%a %a %a\n", a[77], a[78], a[n - 2]);
}
