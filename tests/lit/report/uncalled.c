// A problem in a function that `main` cannot reach comes last, however deep its loops are. One that
// is reached through a pointer counts.
// RUN: %looplift report %s | FileCheck %s
#include <stdio.h>

static double u[20][20][20], trace[5000];

void unused(void) {
  for (int i = 0; i < 20; i++)
    for (int j = 0; j < 20; j++)
      for (int k = 0; k < 20; k++) u[i][j][k] += (long double)i / 3;
}

// CHECK: uncalled.c:[[@LINE+2]]:{{.*}}remark: nest stays on the host
static void hook(void) {
  for (int i = 0; i < 20; i++)
    for (int j = 0; j < 20; j++)
      for (int k = 0; k < 20; k++) u[i][j][k] += (long double)j / 3;
}
void (*volatile chosen)(void) = hook;

int main(void) {
  chosen();
  for (int step = 0; step < 100; step++) {
    for (int i = 0; i < 5000; i++) trace[i] = 0.5 * trace[i] + i;
    // CHECK: uncalled.c:[[@LINE+1]]:{{.*}}remark: nest stays on the host
    for (int i = 0; i < 5000; i++) trace[i] += (long double)i / 7;
    printf("%g\n", trace[step]);
  }
  // CHECK: uncalled.c:9:{{.*}}note: no call leads to 'unused' from 'main'
  return 0;
}
