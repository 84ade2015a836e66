// Cache blocking is undone, unless the order of the blocks matters.
// RUN: %looplift report %s --dump=untile | FileCheck %s

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define BLOCKS                                   \
  for (int jj = 0; jj < n; jj += 16)             \
    for (int ii = 0; ii < n; ii += 16)           \
      for (int j = jj; j < MIN(jj + 16, n); j++) \
        for (int i = ii; i < MIN(ii + 16, n); i++)

// CHECK-LABEL: {{^}}transpose:
// CHECK-NOT: by 16
// CHECK: b(j, i) = a(i, j)
void transpose(float **b, float **a, int n) { BLOCKS b[j][i] = a[i][j]; }

// CHECK-LABEL: {{^}}in_place:
// CHECK: for jj in [0, n) by 16
void in_place(float **a, int n) { BLOCKS a[j][i] = a[i][j] + 1; }
