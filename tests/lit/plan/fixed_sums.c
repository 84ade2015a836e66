// A cell that a loop only adds to is a sum, unless the nest has another use for its array.
// RUN: %looplift report %s | FileCheck %s

// CHECK: [[#@LINE+2]]:3: remark: nest runs on the device: threads over c, r; sum into 'totals'{{$}}
void off_diagonal(int n, double **m, double **totals) {
  for (int r = 0; r < n; r++)
    for (int c = 0; c < n; c++) {
      if (r == c) continue;
      totals[0][1] += m[r][c];
      totals[1][0] += m[r][c] * m[r][c];
    }
}

// CHECK: [[#@LINE+2]]:3: remark: nest runs on the device: threads over i; ordered scatter into 'h'
void two_cells(int n, double *a, double *h, int j, int k) {
  for (int i = 0; i < n; i++) {
    h[j] += a[i];
    h[k] += a[i] * a[i];
  }
}
