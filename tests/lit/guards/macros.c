// An edit inside a macro keeps its meaning, and the numbers of the lines after it.
// RUN: %same_output %t gcc -O1 %s -lm
#include <stdio.h>
#include <tgmath.h>

static double u[32], v[32];
static struct { double *u; } state = {u};

// Its expansion would be expanded again.
#define v v[1]
// Its value depends on how often it is expanded.
#define NUMBERED(x) printf("%d %g\n", __COUNTER__, x)
#define SUM(a, b)                                                                                  \
  (state.u[a] + state.u[b])

static void step(void) {
  for (int i = 0; i < 32; i++)
    u[i] = u[i] / 2 + i;
}

int main(void) {
  step();
  printf("%g\n", SUM(1,
                     2));
  printf("line %d\n", __LINE__);
  step();
  NUMBERED(u[3]);
  step();
  NUMBERED(u[4]);
  step();
  printf("%g\n", sqrt(u[5]));
  step();
  v = u[6];
  step();
  printf("%g\n", v);
  return 0;
}
