// What an iteration works out within a branch is its own, also where it chooses an array.
// RUN: %looplift report %s | FileCheck %s

// CHECK-DAG: searches.c:[[@LINE+2]]:{{.*}} runs on the device: threads over i
void chooses(double *y, const double *x, const double *a, const double *b, int n, int seeks) {
  for (int i = 0; i < n; i++) {
    const double *cell = &b[i];
    if (seeks) {
      int k = 0;
      while (a[k] < x[i]) k++;
      cell = &a[k];
    }
    y[i] = *cell;
  }
}

// CHECK-DAG: searches.c:[[@LINE+3]]:{{.*}} 'k' carries a value
void goes_on(double *y, const double *x, const double *a, const double *b, int n, int seeks) {
  int k = 0;
  for (int i = 0; i < n; i++) {
    const double *cell = &b[i];
    if (seeks) {
      while (a[k] < x[i]) k++;
      cell = &a[k];
    }
    y[i] = *cell;
  }
}
