// A GPU raises no flags, and the runtime's own arithmetic must not.
// RUN: gcc -O1 %s -lm -o %t.plain && %t.plain > %t.expected
// RUN: %looplift build --emulate gcc -O1 %s -lm -o %t
// RUN: %t | diff %t.expected -
// RUN: env LOOPLIFT_STATS=%t.json %t | diff %t.expected -
// RUN: grep -q '"host_reason": "floating-point-traps"' %t.json
#include <fenv.h>
#include <stdio.h>

static double field[1000];

int main(void) {
  for (int i = 0; i < 1000; i++)
    field[i] = i;
  for (int step = 0; step < 5; step++) {
    for (int i = 0; i < 1000; i++)
      field[i] *= 0x1p300;
    printf("%g %d\n", field[9], fetestexcept(FE_ALL_EXCEPT));
  }
  return 0;
}
