// Whole-array calls are loops over the static element type.
// RUN: %looplift report --dump=lowered %s -- | FileCheck %s
#include <algorithm>
#include <cstring>
#include <vector>

float now[40][50], before[40][50];

// CHECK-LABEL: rows:
// CHECK: before[i][i_1] = now[i][i_1]
void rows() { std::memcpy(before, now, sizeof now); }

// CHECK-LABEL: bytes:
// CHECK: require {{.*}} % 8L == 0L
// CHECK: [i] = 0.0
void bytes(double *a, std::size_t size) { std::memset(a, 0, size); }

// CHECK-LABEL: overlapping:
// CHECK: require {{.*}} <= 0L ||
void overlapping(double *a, double *b, int n) { std::memmove(a, b, n * sizeof *a); }

// CHECK-LABEL: upwards:
// CHECK-NOT: require
// CHECK: loop
void upwards(double *a, double *b, int n) { std::copy(b, b + n, a); }

// CHECK-LABEL: assigned:
// CHECK: require {{.*}} == 
void assigned(std::vector<double> &a, const std::vector<double> &b) { a = b; }

// CHECK: untyped:{{.*}} [unsupported-type]
void untyped(void *a, const void *b, int n) { std::memcpy(a, b, n); }

// CHECK: tables:{{.*}} it stores a pointer in memory
void tables(double **a, double **b, int n) { std::memcpy(a, b, n * sizeof *a); }

// CHECK-NOT: tiny:
void tiny(double *a, const double *b) { std::memcpy(a, b, 16); }
