// Nests are no one site if the host would have to wait between them.
// RUN: %looplift report %s --dump=waits | FileCheck %s

// CHECK-LABEL: {{^}}scaled:{{[0-9]+}} to
// CHECK-NOT: refused
void scaled(double *x, double *p, int n) {
  double pp = 0;
  for (int i = 0; i < n; i++) pp += p[i] * p[i];
  for (int i = 0; i < n; i++) x[i] += p[i] / pp;
}

// CHECK-LABEL: {{^}}steered:{{[0-9]+}} to
// CHECK-NEXT: refused [carried-scalar]
void steered(double *x, double *p, int n) {
  double pp = 0;
  for (int i = 0; i < n; i++) pp += p[i] * p[i];
  for (int i = 0; i < n; i++) x[i] += p[(int)pp];
}
