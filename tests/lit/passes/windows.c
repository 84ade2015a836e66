// Threads test the cells of an array whose footprint is a guess, and no others.
// RUN: %looplift report %s --dump=windows | FileCheck %s
// RUN: %looplift report %s | FileCheck %s --check-prefix=REPORT

// Neighbours share a test.
// CHECK-LABEL: {{^}}pushed:
// CHECK: guess read field: anything()
// CHECK-NOT: inspector
// CHECK: test field({{.*}}) to field({{.*}}, 15)
// CHECK-NOT: test
// REPORT-DAG: windows.c:[[@LINE+2]]:{{.*}} threads test their subscripts of 'field'
void pushed(double *x, const double *field, int n) {
  for (int p = 0; p < n; p++) {
    int cell = (int)x[p];
    x[p] += field[cell] - field[cell + 1];
  }
}

// CHECK-LABEL: {{^}}clamped:
// CHECK-NOT: guess
// CHECK-NOT: test
void clamped(double *x, const double *field, int n, int cells) {
  for (int p = 0; p < n; p++) {
    int cell = (int)x[p];
    x[p] += field[cell < 0 ? 0 : cell > cells ? cells : cell];
  }
}

// A store outdates a test, also one to an array that may be the same.
// CHECK-LABEL: {{^}}again:
// CHECK: test field
// CHECK-NEXT: v(p) =
// CHECK-NEXT: test field
void again(double *x, double *v, const double *field, int n) {
  for (int p = 0; p < n; p++) {
    v[p] += field[(int)x[p]];
    x[p] += field[(int)x[p]];
  }
}

// The ends of a loop stand for its iterations, unless it may be left.
// CHECK-LABEL: {{^}}stretch:
// CHECK: test field
// CHECK-NEXT: test field
// CHECK-NEXT: for k
// CHECK-NEXT: sum = sum + field
// CHECK-LABEL: {{^}}left:
// CHECK: threads over p
// CHECK-NOT: test
// CHECK: for k
// CHECK: test field
void stretch(double *x, const double *field, int n, int width) {
  for (int p = 0; p < n; p++) {
    double sum = 0;
    for (int k = 0; k < width; k++) sum += field[(int)x[p] + k];
    x[p] = sum;
  }
}

void left(double *x, const double *field, int n, int width) {
  for (int p = 0; p < n; p++) {
    double sum = 0;
    for (int k = 0; k < width; k++)
      if ((sum += field[(int)x[p] + k]) > 1) break;
    x[p] = sum;
  }
}

// The inspector of a list does not follow a test of a field.
// CHECK-LABEL: {{^}}where_positive:
// CHECK: {{^}}  inspector, steered by list{{$}}
// CHECK: may read field
void where_positive(double *x, const double *field, const int *list, int n) {
  for (int i = 0; i < n; i++)
    if (x[i] > 0) x[i] += field[list[i]];
}

// A list of integers has an inspector, and so keeps its tuned kernel.
// CHECK-LABEL: {{^}}product:
// CHECK: {{^}}  inspector, steered by
// CHECK: staged rows
// REPORT-DAG: windows.c:[[@LINE+2]]:{{.*}} threads over i{{$}}
void product(double *y, const double *a, const double *x, const int *start, const int *column, int n) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int e = start[i]; e < start[i + 1]; e++) sum += a[e] * x[column[e]];
    y[i] = sum;
  }
}
