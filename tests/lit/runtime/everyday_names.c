// Globals may be named like functions of the C library that the runtime calls or hooks.
// RUN: %same_output %t gcc -O1 %s

// RUN: %looplift build --emulate gcc -O1 -Dmain=trade -fPIC -shared %s -o %t.so
// RUN: echo 'int trade(void); int main(void) { return trade(); }' | gcc -x c - -x none %t.so -o %t.user
// RUN: %t.user | diff %t.expected -
#include <stdio.h>

double open[100], close[100], signal[100];

int main(void) {
  for (int day = 0; day < 3; day++) {
    for (int i = 0; i < 100; i++) {
      open[i] = close[i] + 1;
      close[i] = open[i] / 2 + i;
      signal[i] += close[i] - open[i];
    }
    printf("%g\n", signal[9]);
  }
  return 0;
}
