// While the runtime rests, a function that may launch runs a copy without sites, and calls clones.
// RUN: %same_output %t gcc -O1 -std=gnu89 %s
// RUN: env LOOPLIFT_OFFLOAD=never %t.lifted | diff - %t.expected
// RUN: env LOOPLIFT_SWITCH_AFTER=3 %t.lifted | diff - %t.expected
// RUN: %looplift report --dump=guards %s -- | FileCheck %s --implicit-check-not=MAY_REST

// The runtime does not rest by itself while it counts sites.
// RUN: env LOOPLIFT_OFFLOAD=never LOOPLIFT_STATS=%t.never.json %t.lifted > /dev/null
// RUN: FileCheck %s --check-prefix=COUNTED < %t.never.json
// COUNTED: "host_runs": 5,
#include <stdio.h>

enum { N = 500 };
static double u[N];

static void relax(void) {
  int i;
  for (i = 0; i < N; i++)
    u[i] = u[i] / 2 + i;
}

/* It has no clone, so a copy calls it as it is, and it must not launch then. */
static void shift(void) {
  static int calls;
  const int by = ++calls;
  int i;
  for (i = 0; i < N; i++)
    u[i] += by;
}

// CHECK: rest.c:[[#@LINE+2]]: MAY_REST
// CHECK: rest.c:[[#@LINE+2]]: call looplift_plain_relax in plain copies
static void step(int t) {
  relax();
  shift();
  u[t] += u[N - 1 - t];
}

int main(void) {
  int t;
  for (t = 0; t < 6; t++) {
#ifdef LOOPLIFT_GUARDS_H
    // As after a trial of the device that has lost.
    if (t == 2 || t == 3) {
      looplift_settle("test");
      looplift_rest = t == 2 ? looplift_rest_for_good : looplift_no_rest;
    }
#endif
    step(t);
    printf("%g %g\n", u[t], u[N / 2]);
  }
  return 0;
}
