// The loops over a grid of cells leave an axis for what is in each cell.
// RUN: %looplift report %s --dump=collapse | FileCheck %s

// CHECK-LABEL: {{^}}solid:
// CHECK: parallel x_y in
// CHECK: parallel z in
// CHECK: parallel k{{.*}} in
void solid(int n, const int *start, double *v) {
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++)
      for (int z = 0; z < n; z++)
        for (int k = start[(x * n + y) * n + z]; k < start[(x * n + y) * n + z + 1]; k++) v[k] *= y;
}

// CHECK-LABEL: {{^}}plane:
// CHECK: parallel x in
// CHECK: parallel y in
void plane(int n, const int *start, double *v) {
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++)
      for (int k = start[x * n + y]; k < start[x * n + y + 1]; k++) v[k] *= y;
}
