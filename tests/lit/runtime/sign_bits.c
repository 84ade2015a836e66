// gcc's signbit of a float need not be 0 or 1.
// RUN: %same_output %t gcc -O1 %s
#include <math.h>
#include <stdio.h>

enum { N = 300 };
static float x[N];
static int signs[N];

int main(void) {
  for (int i = 0; i < N; i++) x[i] = i - 100;
  printf("%g\n", x[0]);
  for (int i = 0; i < N; i++) signs[i] = signbit(x[i]);
  printf("%d %d\n", signs[0], signs[N - 1]);
}
