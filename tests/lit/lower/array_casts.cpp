// g++ converts between pointers to variable-length arrays: in initialisers, assignments, references,
// macros and templates, and in a source that also needs libm for a constant.
// RUN: %same_output %t g++ -O1 %s
// RUN: %looplift report %s -- | FileCheck %s
// CHECK-COUNT-3: array_casts.cpp:{{.*}} runs on the device
#include <math.h>
#include <stdio.h>

#define VIEW(name, storage) double (*name)[ny][nx] = (double (*)[ny][nx])(storage)

constexpr double weight = sqrt(0.5);
static double pool[4000];

template <class T> static void fill(void *storage, int ny, int nx) {
  T(*a)[nx];
  a = static_cast<T(*)[nx]>(storage) + 1;
  for (int j = 0; j < ny; j++)
    for (int i = 0; i < nx; i++)
      a[j][i] = j * j + i;
}

static void relax(int nz, int ny, int nx) {
  VIEW(a, pool);
  VIEW(b, pool + nz * ny * nx);
  for (int step = 0; step < 3; step++) {
    for (int k = 1; k < nz; k++)
      for (int j = 0; j < ny; j++)
        for (int i = 1; i < nx; i++)
          b[k][j][i] = weight * (a[k - 1][j][i] + a[k][j][i - 1]);
    double (*spare)[ny][nx] = a;
    a = b;
    b = spare;
  }
  double (&plane)[ny][nx] = *reinterpret_cast<double (*)[ny][nx]>(pool);
  for (int j = 0; j < ny; j++)
    for (int i = 0; i < nx; i++)
      plane[j][i] += j;
  printf("%a %a %a\n", a[4][3][7], b[2][5][9], plane[3][4]);
}

int main(int argc, char **) {
  fill<double>(pool, 50, 20 + argc);
  relax(5, 9 + argc, 20 + argc);
}
