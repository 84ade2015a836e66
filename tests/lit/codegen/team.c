// The cost model is told where the host has a team, and where that adds in an order of its own.
// RUN: %looplift report --dump=kernels %s -- -fopenmp | FileCheck %s
// RUN: %looplift report --dump=kernels %s -- | not grep -E '[.](team|reorders)'

// CHECK-LABEL: int looplift_whole_
// CHECK: .team = true,
// CHECK: .reorders = true}
double whole(int n, const double *a) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

// CHECK-LABEL: int looplift_limited_
// CHECK: .team = true}
double limited(int n, const double *a) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(2)
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

// CHECK-LABEL: int looplift_lanes_
// CHECK-NOT: .team
void lanes(int n, double *a) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    a[i] *= 2;
}
