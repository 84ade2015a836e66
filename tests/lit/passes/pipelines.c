// A pipeline takes stencils that tiles of cells cannot, and producers with their consumers.
// RUN: %looplift report %s --dump=pipelines | FileCheck %s

#define CUBE(r) for (int i = r; i < n - r; i++) for (int j = r; j < n - r; j++) for (int k = r; k < n - r; k++)
#define AROUND(f) (f[i - 1][j][k] + f[i + 1][j][k] + f[i][j - 1][k] + f[i][j + 1][k] + f[i][j][k - 1] + f[i][j][k + 1])

// CHECK-LABEL: {{^}}masked:
// CHECK: pipeline of 1 stage{{$}}
void masked(float ***v, float ***u, char ***kind, const float *gain, int n) {
  CUBE(1) if (kind[i][j][k]) v[i][j][k] = gain[kind[i][j][k] & 7] * AROUND(u);
}

// CHECK-LABEL: {{^}}consumed:
// CHECK: pipeline of 2 stages{{$}}
void consumed(float ***v, float ***u, float ***flux, int n) {
  CUBE(1) flux[i][j][k] = AROUND(u);
  CUBE(2) v[i][j][k] = AROUND(flux);
}

// CHECK-LABEL: {{^}}periodic:
// CHECK: pipeline of 1 stage; wraps round{{$}}
void periodic(float **v, float **u, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      v[i][j] = u[i][j] + u[(i + 1) % n][j] + u[i == 0 ? n - 1 : i - 1][j] + u[i][(j + 2) & (n - 1)] + u[i][(j + n - 1) % n];
}

// CHECK-LABEL: {{^}}clamped:
// CHECK-NOT: pipeline of
void clamped(float **v, float **u, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      v[i][j] = u[i][j] + u[i + 1 < n ? i + 1 : i][j] + u[i ? i - 1 : 0][j] + u[i][j + 1 < n ? j + 1 : j] + u[i][j ? j - 1 : 0];
}

// Its terms must be added in order.
// CHECK-LABEL: {{^}}summed:
// CHECK-NOT: pipeline of
float summed(float ***v, float ***u, int n) {
  float sum = 0;
  CUBE(1) sum += v[i][j][k] = AROUND(u);
  return sum;
}
