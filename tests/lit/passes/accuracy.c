// A function that the device rounds too loosely keeps its nest on the host.
// RUN: %looplift report %s --dump=accuracy | FileCheck %s
#include <math.h>

// CHECK-LABEL: {{^}}loose:
// CHECK-NEXT: refused [exact-arithmetic]
void loose(double *y, double *x, int n) {
  for (int i = 0; i < n; i++) y[i] = lgamma(x[i]);
}

// CHECK-LABEL: {{^}}tight:
// CHECK-NOT: refused
void tight(double *y, double *x, int n) {
  for (int i = 0; i < n; i++) y[i] = sqrt(x[i]);
}

// CHECK-LABEL: {{^}}chosen:
// CHECK-NOT: may round differently
void chosen(double *y, double *x, int n) {
  for (int i = 0; i < n; i++) y[i] = exp(x[i]) + sinf(x[i]) * cosf(x[i]);
}

// CHECK-LABEL: {{^}}marked:
// CHECK: may round differently
void marked(double *y, double *x, int n) {
  for (int i = 0; i < n; i++) y[i] = exp(x[i]) + tan(x[i]);
}

// RUN: %looplift report %s --dump=kernels -- -O2 | FileCheck %s --check-prefix=KERNEL
// KERNEL-DAG: ll::glibc::exp(
// KERNEL-DAG: ll::glibc::sincos({{.*}}).sine
// KERNEL-DAG: launch.requireHostLibm({"cosf", "exp", "sincosf"});

// RUN: %looplift report %s --dump=kernels --fp=fast | not grep 'glibc::\|HostLibm'
// RUN: %looplift report %s --dump=plan | grep 'last bit' | FileCheck %s --check-prefix=REPORT
// REPORT: line 26: threads over i; 'tan' may differ in a last bit{{$}}
// REPORT-NOT: last bit
