// Loops of any counted form become `for`, with subscripts in terms of the counters.
// RUN: %looplift report %s --dump=normalized | FileCheck %s

// CHECK-LABEL: down:
// CHECK: for i in [n - 1, -1) by -2
// CHECK-NEXT: a[i] = 0.0
void down(double *a, int n) {
  for (int i = n - 1; i >= 0; i -= 2) a[i] = 0;
}

// CHECK-LABEL: walk:
// CHECK: for n{{.*}} in [n, 0) by -1
// CHECK-NOT: loop
void walk(double *to, const double *from, int n) {
  while (n--) *to++ = *from++;
}

// CHECK-LABEL: temporaries:
// CHECK: for j in [0, n)
// CHECK-NEXT: b[i * n + j] = a[i][j]
void temporaries(double **a, double *b, int n) {
  for (int i = 0; i < n; i++) {
    const double *row = a[i];
    for (int j = 0; j < n; j++) {
      int c = i * n + j;
      b[c] = row[j];
    }
  }
}

// CHECK-LABEL: skip:
// CHECK: if wall[i] == 0
// CHECK-NOT: leave
void skip(double *a, const int *wall, int n) {
  for (int i = 0; i < n; i++) {
    if (wall[i] != 0) continue;
    a[i] = 1;
  }
}

// A counter that is read afterwards gets its value behind the nest.
// CHECK-LABEL: shared:
// CHECK:      {{^}}  for i{{.*}} in
// CHECK-NEXT: {{^}}    for j{{.*}} in
// CHECK-NEXT: {{^}}      a[i{{.*}}][j{{.*}}] = 0.0
// CHECK-NEXT: {{^}}  if 0 < n
// CHECK-NEXT: {{^}}    j{{.*}} = greatest(0, m)
int shared(double **a, int n, int m) {
  int i, j = 7;
  for (i = 0; i < n; i++)
    for (j = 0; j < m; j++) a[i][j] = 0;
  return j;
}

// A byte that must pass 255 to reach its bound is counted only under an assumption.
// CHECK-LABEL: narrow:
// CHECK: require {{.*}} < 256L
void narrow(double *a, int n) {
  for (unsigned char i = 0; i < n; i++) a[i] = 0;
}

// The bound changes in the loop.
// CHECK-LABEL: shrinking:
// CHECK: loop 1
void shrinking(double *a, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] < 0) a[i] = a[--n];
}

// A second counter that runs backwards leaves the nest too, though its last value builds on its first.
// CHECK-LABEL: mirror:
// CHECK: for i
// CHECK-NEXT: for k
// CHECK-NEXT: a[i
// CHECK-NEXT: {{^}}  if 0 < n
int k, back;
void mirror(double **a, double **b, int n, int m, int layers) {
  for (int i = 0; i < n; i++) {
    back = layers - 1;
    for (k = m - layers; k < m; k++) {
      a[i][k] += b[i][back];
      back = back - 1;
    }
  }
}

// CHECK-LABEL: chosen_target:
// CHECK: if wet[i] != 0
// CHECK-NEXT: sea[i] = sea[i] + 1.0
// CHECK-NEXT: else
// CHECK-NEXT: land[i] = land[i] + 1.0
void chosen_target(double *sea, double *land, const int *wet, int n) {
  for (int i = 0; i < n; i++) {
    double *cell = wet[i] ? sea : land;
    cell[i] += 1;
  }
}
