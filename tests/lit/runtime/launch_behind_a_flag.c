// A site assumes away a call that it cannot lower. If the call is made and launches, the rest of the
// site's text needs its guards, however the call is spelled.
// RUN: %same_output %t gcc %s
#include <stdio.h>
#include <time.h>

enum { N = 300, STEPS = 4 };
static double u[N], probe[STEPS];
static clock_t spent;
int flag;

static int advance(void) {
  spent += clock();
  for (int i = 0; i < N; i++) u[i] = 0.5 * u[i] + i;
  return 1;
}
int (*scheme)(void) = advance;

static void in_declaration(void) {
  for (int step = 0; step < STEPS; step++) {
    u[40] += 10;
    if (flag) {
      const int done = advance();
      (void)done;
    }
    probe[step] = u[40];
  }
}

static void through_pointer(void) {
  for (int step = 0; step < STEPS; step++) {
    u[40] += 10;
    if (flag) scheme();
    probe[step] = u[40];
  }
}

int main(int argc, char **argv) {
  flag = argc;
  in_declaration(), printf("%a\n", probe[STEPS - 1]);
  through_pointer(), printf("%a\n", probe[STEPS - 1]);
}
