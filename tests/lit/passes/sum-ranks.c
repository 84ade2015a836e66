// Each term of an ordered sum gets its rank. The terms of a sum in any order need none.
// RUN: %looplift report %s --dump=sum-ranks -- -fopenmp | FileCheck %s

// CHECK-LABEL: {{^}}twice:
// CHECK: reduce sum += a{{.*}} in order, at {{2L? \* (\(long\))?i|(\(long\))?i \* 2L?}}{{$}}
// CHECK: reduce sum += b{{.*}} in order, at {{.*}} + 1
double twice(double *a, double *b, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum = sum + a[i] + b[i];
  return sum;
}

// CHECK-LABEL: {{^}}freed:
// CHECK: as a tree{{$}}
double freed(double *a, int n) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}
