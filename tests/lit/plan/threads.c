// Which loops become threads. Each accepted form stands beside a near miss.
// RUN: %looplift report %s --dump=plan > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=HOST < %t

// The contiguous index comes first, whatever the loop order, and a dependence leaves the rest.
// CHECK: line [[#@LINE+2]]: threads over k, j{{$}}
void sweep(float ***a, int n) {
  for (int k = 0; k < n; k++)
    for (int j = 0; j < n; j++)
      for (int i = 1; i < n; i++) a[i][j][k] += a[i - 1][j][k];
}

// HOST: host line [[#@LINE+2]] [dependence]: 'a[i]' may be read as 'a[i - 1]'
void recurrence(float *a, int n) {
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
}

// CHECK: line [[#@LINE+2]]: threads over i; if a check of 'by', 'n' at launch finds the iterations independent{{$}}
void shifted(float *a, int n, int by) {
  for (int i = 0; i < n; i++) a[i] = a[i + by];
}

// CHECK: line [[#@LINE+2]]: threads over j, i{{$}}
void red(float *a, int n, int colour) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2) a[i * n + j] = a[i * n + j - 1] + a[i * n + j + 1];
}

// A face that a parameter chooses is a plane of its own, not a shift along j.
// CHECK: line [[#@LINE+2]]: threads over k, j{{$}}
void periodic(float a[64][64][64], int n) {
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++) a[0][j][k] = a[n][j][k];
}

// CHECK: line [[#@LINE+2]]: wavefronts over i
void seidel(float **a, int n) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) a[i][j] = a[i - 1][j] + a[i][j - 1] + a[i + 1][j + 1];
}

// CHECK: line [[#@LINE+4]]: threads over i; extremum in 'peak'
int place(const float *a, int n) {
  float peak = 0;
  int at = -1;
  for (int i = 0; i < n; i++)
    if (a[i] > peak) { peak = a[i]; at = i; }
  return at;
}

// CHECK: line [[#@LINE+2]]: threads over i; sum into 'sum'
void total(const double *a, int n, double *sum) {
  for (int i = 0; i < n; i++) *sum -= a[i];
}

// HOST: host line [[#@LINE+3]] [carried-scalar]: 'sum'
double decay(const double *a, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum = 0.5 * sum + a[i];
  return sum;
}

// CHECK: line [[#@LINE+2]]: threads over p; ordered scatter into 'y'; inspected
void scatter(double *y, const int *row, const double *v, int n) {
  for (int p = 0; p < n; p++) y[row[p]] += v[p];
}

// CHECK: line [[#@LINE+2]]: threads over p; if a check of its index lists
void overwrite(double *y, const int *row, const double *v, int n) {
  for (int p = 0; p < n; p++) y[row[p]] = v[p];
}

// CHECK: line [[#@LINE+2]]: threads over j, i; private 'work'
void lines(double **a, double *work, int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) work[j] = a[i][j];
    for (int j = 0; j < n; j++) a[i][j] = work[n - 1 - j];
  }
}

// The last cell comes from the line before.
// CHECK: site looplift_leftover
// CHECK-NOT: private
void leftover(double **a, double *work, int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) a[i][j] += work[j];
    for (int j = 0; j < n; j++) work[j] = a[i][n - 1 - j];
  }
}

// CHECK:      line [[#@LINE+3]]: threads over j, i
// CHECK:      line [[#@LINE+2]]: threads over j, i
void product(double **c, double **a, double **b, int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) c[i][j] *= 2;
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) c[i][j] += a[i][k] * b[k][j];
  }
}

// HOST: host line [[#@LINE+2]] [early-exit]
void until(int *a, int n) {
  for (int i = 0; i < n; i++) {
    if (a[i] < 0) break;
    a[i] = 1;
  }
}

// A running index, and one taken apart and put together again.
// CHECK: line [[#@LINE+3]]: threads over j, i{{$}}
void running(double *v, int nx, int ny) {
  int k = 0;
  for (int i = 0; i < nx; i++)
    for (int j = 0; j < ny; j++, k++) v[k] *= 2;
}

// CHECK: line [[#@LINE+2]]: threads over p{{$}}
void flattened(double *v, int n) {
  for (int p = 0; p < n * n * n; p++) v[(p / (n * n) * n + p / n % n) * n + p % n] += 1;
}
