// Many boxes are listed only when their bounds change.
// RUN: env LOOPLIFT_EAGER=1 %same_output %t gcc %s
// RUN: %looplift report %s --dump=kernels | FileCheck %s
#include <stdio.h>

enum { N = 64 };
static double u[N][N];

// CHECK-LABEL: int looplift_walls_{{[0-9]+}}_to_
// CHECK:       static ll::Boxes<4> boxes;
// CHECK-NEXT:  if (static ll::LastKey<2> key; key.changesTo({ll::keyOf(
static void walls(int low, int high) {
  for (int i = 0; i < low; i++)
    for (int j = 0; j < N; j++) u[i][j] += 1;
  for (int i = high; i < N; i++)
    for (int j = 0; j < N; j++) u[i][j] *= 0.5;
  for (int i = low; i < high; i++)
    for (int j = 0; j < low; j++) u[i][j] -= 3;
  for (int i = low; i < high; i++)
    for (int j = high; j < N; j++) u[i][j] += j;
}

static double total(void) {
  double sum = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) sum += u[i][j] * (i + 2 * j);
  return sum;
}

int main(void) {
  const int low[] = {4, 4, 9, 9, 40, 4}, high[] = {60, 60, 60, 50, 20, 60};
  for (int step = 0; step < 6; step++) {
    walls(low[step], high[step]);
    printf("%a\n", total());
  }
}
