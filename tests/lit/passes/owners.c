// Loops get threads that seem to have cells of their own, though data choose those.
// RUN: %looplift report %s | FileCheck %s
// RUN: %looplift report %s --dump=owners | FileCheck %s --check-prefix=DUMP
// RUN: %looplift report %s --disable=owners | FileCheck %s --check-prefix=OFF

// DUMP-LABEL: {{^}}chains:
// DUMP: p_count = p_count + 1
// DUMP: for [[K:p_[0-9]+]] in [0L, p_count)
// DUMP: for link in [0L, [[K]])
// CHECK-DAG: :[[@LINE+3]]:{{.*}}threads over p, c; if no two threads claim one cell of 'f'
// OFF-NOT: claim
void chains(int cells, const int *head, const int *next, const double *x, double *f) {
  for (int c = 0; c < cells; c++)
    for (int p = head[c]; p >= 0; p = next[p])
      for (int q = head[c]; q >= 0; q = next[q]) f[p] += x[p] - x[q];
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}threads over i, c; if no two threads claim one cell of 'f'
void sorted(int cells, const int *start, const double *x, double *f) {
  for (int c = 0; c < cells; c++)
    for (int near = c; near < c + 3; near++)
      for (int i = start[c]; i < start[c + 1]; i++)
        for (int j = start[near]; j < start[near + 1]; j++) f[i] += x[i] - x[j];
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}threads over p; last store to each cell of 'last'
void stores(int n, const double *x, int *last) {
  for (int p = 0; p < n; p++) last[(int)x[p]] = p;
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}threads over p; in turn for each cell of 'head'
void links(int n, const double *x, int *head, int *next) {
  for (int p = 0; p < n; p++) {
    next[p] = head[(int)x[p]];
    head[(int)x[p]] = p;
  }
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}threads over i; if no two threads claim one cell of 'near'
void neighbours(int n, int most, const double *x, int *near) {
  for (int i = 0; i < n; i++)
    for (int j = 0, count = 0; j < n; j++)
      if (x[j] - x[i] < 1) near[i * most + count++] = j;
}

// Near misses: a histogram, a chain that the nest changes, and a sweep that reads other cells.
// CHECK-DAG: :[[@LINE+2]]:{{.*}}ordered scatter into 'bins'{{$}}
void histogram(int n, const int *bin, const double *w, double *bins) {
  for (int p = 0; p < n; p++) bins[bin[p]] += w[p];
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}threads over c; if no two threads claim one cell of 'next'
void unlink_all(int cells, const int *head, int *next) {
  for (int c = 0; c < cells; c++)
    for (int p = head[c]; p >= 0; p = next[p])
      for (int k = 0; k < 20; k++)
        if (next[p] % 20 == k) next[p] = k - 20;
}

// CHECK-DAG: :[[@LINE+3]]:{{.*}}stays on the host{{.*}}[dependence]
void sweep(int n, const int *start, const int *near, double *u) {
  for (int c = 0; c < n; c++)
    for (int p = start[c]; p < start[c + 1]; p++) u[p] = 0.5 * u[near[p]];
}
