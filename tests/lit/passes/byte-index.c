// Coefficients go through a dictionary, and what is only added does not.
// RUN: %looplift report %s --dump=byte-index | FileCheck %s

#define INTERIOR for (int i = 2; i < n - 2; i++) for (int j = 2; j < n - 2; j++)

// CHECK-LABEL: {{^}}media:
// CHECK: dictionary of ca cb
void media(float **e, float **h, float **ca, float **cb, int n) {
  INTERIOR e[i][j] = ca[i][j] * e[i][j] + cb[i][j] * (h[i][j] - h[i - 1][j]);
}

// CHECK-LABEL: {{^}}sources:
// CHECK-NOT: dictionary
void sources(float **e, float **h, float **sa, float **sb, int n) {
  INTERIOR e[i][j] = sa[i][j] + e[i][j] + sb[i][j] + (h[i][j] - h[i - 1][j]);
}
