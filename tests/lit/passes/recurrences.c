// A line's cells stay in variables, unless the subscripts leave open which of them meet.
// RUN: %looplift report %s --dump=recurrences | FileCheck %s

// CHECK-LABEL: {{^}}eliminate:
// CHECK: for done {{.*}}4
// CHECK: x_next{{[_0-9]*}} = x(j, (i + 4))
// CHECK: x(j, (i + 3)) = x_held
void eliminate(double **x, double **c, int n) {
  for (int j = 0; j < n; j++)
    for (int i = 1; i < n; i++) x[j][i] -= c[j][i - 1] * x[j][i - 1];
}

// CHECK-LABEL: {{^}}any_distance:
// CHECK-NOT: _next
void any_distance(double **x, double **c, int back, int n) {
  for (int j = 0; j < n; j++)
    for (int i = back; i < n; i++) x[j][i] -= c[j][i] * x[j][i - 1] + x[j][i - back];
}
