// A search may start at the index that it goes on to change.
// RUN: %same_output %t gcc %s
// RUN: not grep host_reason %t.json
// RUN: %looplift report %s | FileCheck %s
// CHECK: 3 of 3 nests run on the device
#include <stdio.h>

static int lastLargest(const double *a, int best, int n) {
  for (int i = best; i < n; i++)
    if (a[best] <= a[i])
      best = i;
  return best;
}

static int firstSmallest(const double *a, int best, int n) {
  int i;
  for (i = best + 1; i < n; i++)
    if (a[i] < a[best])
      best = i;
  return 1000 * i + best;
}

int main(void) {
  static double a[300];
  for (int i = 0; i < 300; i++)
    a[i] = i * 37 % 101;
  for (int from = 0; from < 299; from += 49)
    printf("%d %d\n", lastLargest(a, from, 300), firstSmallest(a, from, 300));
}
