// Work space that is expanded over the outer loop gives the host's results, and the nests that come
// of it are fused and tiled as any others.
// RUN: env LOOPLIFT_EAGER=1 %same_output %t gcc -O1 %s
// RUN: %looplift build --emulate --disable=recompute gcc -O1 %s -o %t.expanded
// RUN: env LOOPLIFT_EAGER=1 %t.expanded | diff - %t.expected
// RUN: %looplift report %s --disable=recompute --dump=plan | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 22 };
#define EACH(v) for (int v = 0; v < n; v++)
static double a[N][N][N], u[N][N][N], v[N][N][N], fixed[N][N], flat[N * N];

// CHECK-LABEL: site looplift_plane_
// CHECK-NEXT: cells a thread
// CHECK-NEXT: box
// CHECK-NEXT: threads over i, j, k; private 't'
// CHECK-NEXT: cells a thread
// CHECK-NEXT: box
// CHECK-NEXT: threads over i, j, k; private 't'
// CHECK-NEXT: threads over i, j, k; private 't'
void plane(double **t, int n) {
  EACH(k) {
    EACH(j) EACH(i) t[j][i] = a[k][j][i] * (k + 1);
    for (int j = 1; j < n; j++) EACH(i) u[k][j][i] += t[j][i] - t[j - 1][i];
    for (int j = 1; j < n; j++) EACH(i) v[k][j][i] += t[j - 1][i];
  }
}

// CHECK-LABEL: site looplift_flattened_
// CHECK: threads over i, j, k; private 't'
void flattened(double *t, int n, int stride) {
  EACH(k) {
    EACH(j) EACH(i) t[j * stride + i] = a[k][j][i] + k;
    EACH(j) EACH(i) u[k][j][i] -= t[(n - 1 - j) * stride + i];
  }
}

// The walls and the rest are copied back by nests of their own.
// CHECK-LABEL: site looplift_walled_
// CHECK: threads over i, j, k; private 'fixed'
void walled(int n) {
  EACH(k) {
    EACH(j) {
      fixed[j][0] = k;
      for (int i = 1; i < n; i++) fixed[j][i] = 2 * a[k][j][i];
    }
    EACH(j) EACH(i) v[k][j][i] += fixed[j][i] * fixed[n - 1 - j][i];
  }
}

// CHECK-LABEL: site looplift_scaled_
// CHECK: threads over k
// CHECK: threads over i, j, k
void scaled(int n) {
  EACH(k) {
    double norm = 1;
    EACH(i) norm = norm / 2 + u[k][0][i];
    EACH(j) EACH(i) u[k][j][i] /= 1 + norm * norm;
  }
}

// Nothing is gained by a cut in front of the store.
// CHECK-LABEL: site looplift_products_
// CHECK-NEXT: kernel
// CHECK-NEXT: box
// CHECK-NEXT: threads over j
// CHECK-NOT: kernel
// CHECK: site
void products(double *y, double *m) {
  for (int j = 0; j < 200; j++) {
    double sum = 0;
    for (int i = 0; i < 200; i++) sum += m[j + i] * m[i];
    y[j] = sum;
  }
}

static void show(const double *cells, int count) {
  double digest = 0;
  for (int i = 0; i < count; i++) digest = digest * 0.999 + cells[i];
  printf("%a\n", digest);
}

int main(void) {
  double *rows[N], y[200];
  for (int j = 0; j < N; j++) rows[j] = fixed[(j * 5) % N];
  for (int c = 0; c < N * N * N; c++) a[c / N / N][c / N % N][c % N] = rand() % 19;
  // In the third, rows of the flat plane overlap.
  const int sizes[] = {N, 7, 9, 1, 0}, strides[] = {N, 8, 4, 1, 1};
  for (int round = 0; round < 5; round++) {
    plane(rows, sizes[round]);
    show(fixed[0], N * N);
    flattened(flat, sizes[round], strides[round]);
    walled(sizes[round]);
    scaled(sizes[round]);
    products(y, flat);
    show(u[0][0], N * N * N), show(v[0][0], N * N * N), show(fixed[0], N * N);
    show(flat, N * N), show(y, 200);
  }
}
