// OpenMP loops are lowered serially, with their private variables kept apart.
// RUN: %looplift report --dump=lowered %s -- -fopenmp | FileCheck %s

// CHECK-LABEL: privates:
// CHECK-NOT: input {{.* (i|t):}}
// CHECK: input double sum: scalar sum
// CHECK-NOT: input {{.* (i|t):}}
double privates(int n, double *a) {
  int i = 0;
  double t = 0, sum = 0;
#pragma omp parallel for private(t) reduction(+ : sum)
  for (i = 0; i < n; i++) {
    t = a[i];
    sum += t;
  }
  return i + t + sum;
}

// CHECK-LABEL: {{^}}region:
// CHECK: a[i] = 0.0
// CHECK: b[i{{.*}}] = a[i{{.*}}]
void region(int n, double *a, double *b) {
#pragma omp parallel
  {
#pragma omp for
    for (int i = 0; i < n; i++)
      a[i] = 0;
#pragma omp for
    for (int i = 0; i < n; i++)
      b[i] = a[i];
  }
}

// CHECK: replicated:{{.*}} [parallel-region]
void replicated(int n, double *a) {
#pragma omp parallel
  for (int i = 0; i < n; i++)
    a[i] += 1;
}

// CHECK-LABEL: {{^}}orphan:
// CHECK: a[i] = a[i] + 1.0
void orphan(int n, double *a) {
#pragma omp for
  for (int i = 0; i < n; i++)
    a[i] += 1;
}

// CHECK-LABEL: merged:
// CHECK: total = total + part
double merged(int n, double *a) {
  double total = 0;
#pragma omp parallel
  {
    double part = 0;
    if (n > 0) {
#pragma omp for
      for (int i = 0; i < n; i++)
        part += a[i];
    }
#pragma omp critical
    total += part;
  }
  return total;
}

// Only its loop is a site.
// CHECK: census:[[#@LINE+7]]{{$}}
// CHECK-NOT: threads
int census(int n, double *a) {
  int threads = 0;
#pragma omp parallel
  {
#pragma omp for
    for (int i = 0; i < n; i++)
      a[i] = 0;
#pragma omp atomic
    threads++;
  }
  return threads;
}
