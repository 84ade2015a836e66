// Counters and previous indices get closed forms, and packed triangles threads.
// RUN: %looplift report %s | FileCheck %s

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}threads over i
void both(const double *x, double *out, int k, int n) {
  for (int i = 0; i < n; i++)
    if (x[i] > 0) out[k++] = x[i];
    else out[k++] = 0;
}

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}stays on the host
void own_past(const double *x, double *out, int before, int n) {
  for (int i = 0; i < n; i++) {
    out[i] = x[before];
    before = before * i % n;
  }
}

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}threads over j, i
void triangle(const double *x, double *out, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) out[i * (i + 1) / 2 + j] += x[i] * x[j];
}

// Each row ends where the next begins.
// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}stays on the host
void overlapping(const double *x, double *out, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) out[i * (i - 1) / 2 + j] *= x[i] * x[j];
}
