// Statements run as nests of their own, in the order of their dependences.
// RUN: %looplift report %s --dump=reordering | FileCheck %s

// CHECK-LABEL: {{^}}backwards:
// CHECK: for i
// CHECK-NEXT: flow({{.*}}) =
// CHECK: for i
// CHECK-NEXT: level({{.*}}) =
void backwards(double *level, double *flow, int n) {
  for (int i = 1; i < n; i++) {
    level[i] += flow[i - 1];
    flow[i] *= 0.9;
  }
}

// CHECK-LABEL: {{^}}ahead:
// CHECK: for i
// CHECK-NEXT: u_copies({{.*}}) = u({{.*}}) + u({{.*}} + 1)
// CHECK: for i
// CHECK-NEXT: u({{.*}}) = u_copies(
void ahead(double *u, int n) {
  for (int i = 0; i < n; i++) u[i] += u[i + 1];
}

// CHECK-LABEL: {{^}}behind:
// CHECK-NOT: u_copies
void behind(double *u, int n) {
  for (int i = 1; i < n; i++) u[i] = u[i - 1] * u[i + 1];
}

// CHECK-LABEL: {{^}}cycle:
// CHECK: level({{.*}}) =
// CHECK-NEXT: flow({{.*}}) =
void cycle(double *level, double *flow, int n) {
  for (int i = 1; i < n; i++) {
    level[i] *= flow[i - 1];
    flow[i] *= level[i];
  }
}
