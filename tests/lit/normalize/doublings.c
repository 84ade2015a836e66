// A loop that counts the doublings of a power of two becomes its result.
// RUN: %looplift report %s --dump=normalized | FileCheck %s
// RUN: %same_output %t gcc -O1 %s
#include <stdio.h>

enum { N = 300 };
static int bounds[N], sizes[N];

// CHECK-LABEL: {{^}}solved:
// CHECK-NOT: loop
// CHECK: leadingZerosIn
static void solved(void) {
  for (int i = 0; i < N; i++) {
    int bits = 5, size = 1, more = 0, larger = 8;
    for (; size < bounds[i]; size *= 2) bits++;
    for (; larger < bounds[i]; larger <<= 1) more++;
    sizes[i] = size / 2 + larger / 4 + bits + 32 * more;
  }
}

// CHECK-LABEL: {{^}}kept:
// CHECK-NOT: leadingZerosIn
// CHECK: loop
// CHECK-NOT: leadingZerosIn
static void kept(void) {
  for (int i = 0; i < N; i++) {
    int bits = 0, sum = 0;
    for (int size = 3; size < bounds[i] / 2; size *= 2) bits++;
    for (int size = 1; size < bounds[i] / 2; size *= 2) sum += size;
    sizes[i] ^= bits + sum;
  }
}

// CHECK-LABEL: {{^}}main:
int main(void) {
  for (int i = 0; i < N; i++)
    bounds[i] = i < 90 ? (1 << i / 3) + i % 3 - 1 : i - 100;
  bounds[N - 1] = 1 << 30;
  solved();
  kept();
  for (int i = 0; i < N; i++)
    printf("%d\n", sizes[i]);
  return 0;
}
