// A sum whose ranks would be nearly all gaps stays on the host.
// RUN: %looplift report %s | FileCheck %s
// RUN: %same_output %t gcc -O1 %s
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// STATS: ragged-sum
#include <stdio.h>

enum { N = 20000 };
static double a[3 * N];
static int start[N + 1];

double series(int n) {
  double sum = 0;
  // CHECK: :[[#@LINE+1]]:3: remark: nest stays on the host
  for (int i = 0; i < n; i++) {
    double term = 1;
    for (int k = 1; k < 1000000; k++) {
      term = term * a[i] / k;
      if (term < 1e-18) break;
      sum += term;
    }
  }
  return sum;
}

double rows(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    for (int e = start[i]; e < start[i + 1]; e++) sum += a[e] * a[i];
  return sum;
}

int main(void) {
  for (int i = 0; i < 3 * N; i++) a[i] = i % 97 / 97.0;
  for (int i = 0; i < N; i++) start[i + 1] = N + 2 * i;
  printf("%a %a\n", series(N), rows(N));
}
