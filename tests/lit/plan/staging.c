// Which inner loops get their operands through shared memory.
// RUN: %looplift report %s --dump=plan | FileCheck %s --implicit-check-not='{{tiles|rows}} of'
// RUN: %looplift report %s --dump=plan --disable=product-tiles,staged-rows | FileCheck %s --check-prefix=OFF
// OFF-NOT: {{tiles|rows}} of

// CHECK-LABEL: site looplift_product_
// CHECK: square tiles of alpha * a[i][k], b[k][j]
void product(double **c, double **a, double **b, double alpha, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j <= i; j++) c[i][j] += alpha * a[i][k] * b[k][j];
}

// The program may never read b[k][j].
// CHECK-LABEL: site looplift_skips_zeros_
void skips_zeros(double **c, double **a, double **b, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        if (a[i][k] != 0) c[i][j] += a[i][k] * b[k][j];
}

// Cells outside the triangle would divide by zero.
// CHECK-LABEL: site looplift_divides_
void divides(int **c, int **a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      for (int k = 0; k < n; k++) c[i][j] += 100 / (a[i][k] - a[j][k]);
}

// CHECK-LABEL: site looplift_with_vector_
// CHECK: line tiles of a[i][k] * x[k]
void with_vector(double *y, double **a, double *x, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++) y[i] += a[i][k] * x[k];
}

// The thread writes what it reads next.
// CHECK-LABEL: site looplift_recurrence_
void recurrence(double **a, double *x, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 1; k < n; k++) a[i][k] += a[i][k - 1] * x[k];
}

// CHECK-LABEL: site looplift_sparse_
// CHECK: staged rows of val[e] * x[col[e]]
void sparse(double *y, int *start, int *col, double *val, double *x, int n) {
  for (int i = 0; i < n; i++)
    for (int e = start[i]; e < start[i + 1]; e++) y[i] += val[e] * x[col[e]];
}

// CHECK-LABEL: site looplift_with_dot_
// CHECK: sum into 'dot'
// CHECK-NEXT: staged rows of val[e] * x[col[e]]
double with_dot(int *start, int *col, double *val, double *x, int n) {
  double dot = 0;
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int e = start[i]; e < start[i + 1]; e++) sum += val[e] * x[col[e]];
    dot += sum * x[i];
  }
  return dot;
}

// Entries between one row's end and the next one's start may hold any column.
// CHECK-LABEL: site looplift_gaps_
void gaps(double *y, int *start, int *col, double *val, double *x, int n) {
  for (int i = 0; i < n; i++)
    for (int e = start[i] + 1; e < start[i + 1]; e++) y[i] += val[e] * x[col[e]];
}

// A product leaves the launch that it would share with other boxes.
// CHECK-LABEL: site looplift_among_others_{{.*}}_to_
// CHECK-NEXT: kernel
// CHECK-NEXT: box
// CHECK-NEXT: line
// CHECK-NEXT: kernel
// CHECK-NEXT: box
// CHECK-NEXT: line
// CHECK-NEXT: line tiles of a[k][i]
// CHECK: line tiles of a[k][i]
void among_others(double *y, double *z, double **a, int n, int m) {
  for (int i = 0; i < m; i++) z[i] = i * 0.5;
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++) y[i] += a[k][i];
}

// It also leaves a thread that it would share with a search.
// CHECK-LABEL: site looplift_before_search_{{.*}}_to_
// CHECK-NEXT: kernel
// CHECK-NEXT: box
// CHECK-NEXT: line
// CHECK-NEXT: line tiles of a[i][k]
// CHECK-NEXT: kernel
// CHECK-NEXT: box
// CHECK-NEXT: extremum
// CHECK: line tiles of a[i][k]
double before_search(double *y, double **a, int n) {
  double peak = 0;
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++) y[i] += a[i][k];
  for (int i = 0; i < n; i++)
    if (y[i] > peak) peak = y[i];
  return peak;
}
