// Subscripts whose intervals look alike, or whose arithmetic wraps, reach all of their cells.
// RUN: %same_output %t gcc %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 5000 };

int main(int argc, char **argv) {
  const int n = N - 1 + argc;
  long *table = malloc(4096 * sizeof *table), *sum = calloc(n, sizeof *sum), digest = 0;
  for (int i = 0; i < 4096; i++) table[i] = rand();
  for (int i = 0; i < n; i++) sum[i] += table[(i & 63) - (i / 64 & 63) + 63];
  for (int i = 0; i < n; i++) digest ^= sum[i] + rand();
  for (unsigned long i = 1; i < n; i++) sum[i] += table[(i * 6364136223846793005UL - 1) >> 54];
  for (int i = 0; i < n; i++) digest ^= sum[i] + rand();
  for (int i = 0; i < n; i++) sum[i] += table[2048 + ((i << 20) >> 20)];
  for (int i = 0; i < n; i++) digest ^= sum[i] + rand();
  printf("%ld\n", digest);
}
