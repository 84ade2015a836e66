// A site whose check fails fetches the cells that it would have overwritten.
// RUN: %same_output %t gcc -O1 %s
#include <stdio.h>

enum { N = 400 };
static double a[N], b[N];

__attribute__((noinline)) void start(int round) {
  for (int i = 0; i < N; i++) a[i] = i + round;
}

// With both strides 2, nine stores span nine cells and miss four.
__attribute__((noinline)) void gaps(double *to, int n, int down, int across) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) to[i * down + j * across] = -1;
}

// A long second loop reads rows that the first has yet to write.
__attribute__((noinline)) void ahead(double *rows, double *to, int n, int stride, int length) {
  for (int i = 1; i < n; i++) {
    for (int j = 0; j < stride; j++) rows[i * stride + j] = -i;
    for (int j = 0; j < length; j++) to[i * length + j] = rows[(i - 1) * stride + j];
  }
}

int main(void) {
  start(1);
  gaps(a, 3, 2, 2);
  printf("%g %g %g\n", a[1], a[2], a[7]);
  start(2);
  ahead(a, b, 8, 10, 30);
  printf("%g %g\n", b[55], b[119]);
}
