// The cost model is told of every row of a sparse matrix, and of every member of a struct.
// RUN: %looplift report --dump=kernels %s -- | FileCheck %s

// 12 bytes a row, and 8 for each of the entries that a sample finds.
// CHECK-LABEL: int looplift_rows_
// CHECK: sample.pick(1, {{.*}}sample.cell<int>(start_root
// CHECK: const double e_trips = trips.of(1, 16.0);
// CHECK: .bytes = 12.0 * {{.*}} + 8.0 * ({{.*}} * e_trips)
void rows(int n, const int *start, const double *value, double *sum) {
  for (int i = 0; i < n; i++)
    for (int e = start[i]; e < start[i + 1]; e++)
      sum[i] += value[e];
}

struct point {
  float x, y, z;
};

// CHECK-LABEL: int looplift_members_
// CHECK: launch.weigh({{.*}} .bytes = 16.0})
void members(int n, const struct point *p, float *out) {
  for (int i = 1; i < n; i++)
    out[i] = p[i].x + p[i].y + p[i].z - p[i - 1].x;
}
