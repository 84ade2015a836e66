// A staged operand defines anew a temporary that the cells keep too.
// RUN: %looplift report %s --dump=kernels | grep tileOperand
// RUN: %same_output %t gcc -O1 %s
#include <stdio.h>

static double a[70][70], b[70];

static void sums(unsigned long n) {
  for (unsigned long j = 0; j < n; j++) {
    double line = 0;
    unsigned long q = 0;
    do line += a[q][j] * (double)((j + q) % 31);
    while (++q < n);
    b[j] = line;
  }
}

int main(void) {
  for (int i = 0; i < 70; i++)
    for (int j = 0; j < 70; j++) a[i][j] = i - 2 * j;
  sums(70);
  printf("%g %g\n", b[1], b[69]);
}
