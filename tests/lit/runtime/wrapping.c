// Under -fwrapv, signed arithmetic wraps in a kernel as it does on the host.
// RUN: %same_output %t gcc -O2 -fwrapv %s
// RUN: FileCheck %s < %t.json
// RUN: %looplift report --dump=lowered %s -- -fno-strict-overflow | grep unsigned
// CHECK-COUNT-4: "device_runs": 1
#include <limits.h>
#include <stdio.h>

static int small[64], picked[64], table[64];
static long large[64];

int main(int argc, char **argv) {
  const int big = INT_MAX - 30 * argc, factor = 1103515245 * argc;
  for (int i = 0; i < 64; i++) {
    table[i] = big + i > big ? i : -(big + i);
    small[i] = (i * factor + 12345) / 7 % 100 + (i * factor < 0);
  }
  for (int i = 0; i < 64; i++)
    large[i] = (long)(big + i) * 3 + (i * 6364136223846793005L < 0);
  // A subscript that wraps back into its array keeps the nest on the host.
  for (int i = 0; i < 64; i++)
    picked[i] = table[(i * factor) >> 26 & 63] + table[big + i + big + 2 + 60 * argc];
  int total = 0, cursor = big;
  for (int i = 0; i < 64; i++)
    total += table[i] * factor;
  for (int i = 0; i < 64; i++)
    small[i] += cursor++ / 1000;
  // Only wrapping ends these.
  int trips = 0;
  for (int i = big - 40; i > 0; i++)
    trips += picked[i & 63] & 1;
  for (int i = big - 64; i + 7 > big - 64; i += 7)
    trips += picked[i & 63] & 2;
  for (int i = 0; i < 64; i++)
    printf("%d %d %d %ld\n", table[i], small[i], picked[i], large[i]);
  printf("%d %d %d\n", total, cursor, trips);
}
