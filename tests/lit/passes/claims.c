// A thread claims a cell before it touches it, and holds one that a loop updates in a variable.
// RUN: %looplift report %s --dump=claims | FileCheck %s

// CHECK-LABEL: {{^}}sums:
// CHECK: if !f_held && {{.*}}n
// CHECK-NEXT: require claimToStore(f_owners, 8, f(first(c) + i), rank)
// CHECK: [[OWN:x[_0-9]*]] = x(first(c) + i)
// CHECK-NEXT: for j in
// CHECK-NEXT: [[SUM:f[_0-9]*]] = [[SUM]] + ([[OWN]] - x(j))
// CHECK-NEXT: if f_held
// CHECK-NEXT: f(first(c) + i) = [[SUM]]
void sums(int cells, int n, const int *first, const double *x, double *f) {
  for (int c = 0; c < cells; c++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) f[first[c] + i] += x[first[c] + i] - x[j];
}

// CHECK-LABEL: {{^}}stores:
// CHECK: bid(last_owners
// CHECK: if wins(last_owners
void stores(int n, const double *x, int *last) {
  for (int p = 0; p < n; p++) last[(int)x[p]] = p;
}

// Two cells that may be one stay in memory.
// CHECK-LABEL: {{^}}pairs:
// CHECK-NOT: _held
// CHECK: claimToStore
// CHECK-NOT: _held
void pairs(int n, const double *x, double *u) {
  for (int p = 0; p < n; p++)
    for (int k = 0; k < n; k++) {
      u[(int)x[2 * p]] *= u[(int)x[2 * p + 1]];
      u[(int)x[2 * p + 1]] -= k;
    }
}
