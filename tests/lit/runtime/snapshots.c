// Arrays that are written only under a mask take no second copy on the device. A mask that keeps
// changing is not inspected in every step.
// RUN: env LOOPLIFT_EAGER=1 %same_output %t gcc %s
// RUN: FileCheck %s --check-prefix=FIXED < %t.json
// RUN: env LOOPLIFT_EAGER=1 %same_output %t gcc -DTIDE %s
// RUN: FileCheck %s --check-prefix=TIDE < %t.json
// The arrays have 680,000 bytes and margins of 150,000. The mask has 40,000.
// FIXED: "peak_device_bytes": {{8[0-9]{5},}}
// TIDE: "bytes_to_host": {{[0-9]{6},}}
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const int n = 199 + argc;
  char *wet = malloc(n * n);
  double *u = malloc(n * n * sizeof *u), *v = malloc(n * n * sizeof *v);
  for (int at = 0; at < n * n; at++) wet[at] = rand() % 3, u[at] = v[at] = rand() % 7;
  for (int step = 0; step < 60; step++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        if (wet[i * n + j]) v[i * n + j] = 0.5 * (u[i * n + j - 1] + u[i * n + n + j]);
    double *before = u;
    u = v, v = before;
    printf("%a\n", u[5 * n + 5]);
#ifdef TIDE
    for (int at = 0; at < n * n; at++) wet[at] = (wet[at] + at) % 3;
#endif
  }
}
