// A timer lands anywhere in a loop of small launches. Its handler jumps, and at last exits.
// RUN: %same_output %t gcc -O1 %s
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

enum { CELLS = 128, JUMPS = 200 };

static sigjmp_buf again;
static volatile sig_atomic_t armed, jumps;

static void onTick(int signal) {
  if (!armed)
    return;
  armed = 0;
  if (++jumps < JUMPS)
    siglongjmp(again, 1);
  exit(0);
}

static double field[CELLS];

static void step(double level) {
  for (int i = 0; i < CELLS; i++)
    field[i] = field[i] * 0 + level + i;
}

int main(void) {
  const struct itimerval often = {{0, 500}, {0, 500}};
  signal(SIGALRM, onTick);
  setitimer(ITIMER_REAL, &often, NULL);
  sigsetjmp(again, 1);
  step(jumps);
  printf("%g\n", field[7]);
  for (armed = 1;;)
    step(jumps);
}
