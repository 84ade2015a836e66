/* What the programs share: each prints a sample of its cells, and tells its size and its speed. */
#include <stdio.h>
#include <time.h>

enum { WARM_STEPS = 6, STEPS = 26 };

static double wall_time(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

/* Call it in front of each step, and once more with STEPS. */
static void time_step(int step, double array_bytes) {
  static double start;
  if (step == WARM_STEPS)
    start = wall_time();
  if (step == STEPS)
    fprintf(stderr, "%.0f %.6f\n", array_bytes, (wall_time() - start) / (STEPS - WARM_STEPS));
}
