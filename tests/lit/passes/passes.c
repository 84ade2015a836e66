// Steps of a stencil can be one time tile, whichever way they hand on their arrays.
// RUN: %looplift report %s --dump=passes | FileCheck %s

#define INTERIOR for (int i = 2; i < n - 2; i++) for (int j = 2; j < n - 2; j++)
#define AROUND(f) (f[i - 1][j] + f[i + 1][j] + f[i][j - 1] + f[i][j + 1])

// CHECK-LABEL: {{^}}swapped:
// CHECK: time tiles of 5 steps; from u to v, v to u{{$}}
// CHECK: time tiles of 4 steps; from u to v, v to u; spares for u{{$}}
void swapped(float **v, float **u, int n) { INTERIOR v[i][j] = u[i - 2][j] + u[i][j + 2]; }

// CHECK-LABEL: {{^}}rotated:
// CHECK: time tiles of 3 steps; from old to next, next to u, u to old; spares for
void rotated(float **next, float **u, float **old, int n) { INTERIOR next[i][j] = AROUND(u) - old[i][j]; }

// CHECK-LABEL: {{^}}paired:
// CHECK: time tiles of 3 steps; from a to c, b to d, {{c to a, d to b|d to b, c to a}}{{$}}
void paired(float **a, float **b, float **c, float **d, int n) {
  INTERIOR c[i][j] = AROUND(a) * b[i][j], d[i][j] = AROUND(b) * a[i][j];
}

// CHECK-LABEL: {{^}}consumed:
// CHECK: time tiles of 4 steps; does not store flux; spares for u{{$}}
void consumed(float **u, float **flux, int n) {
  INTERIOR flux[i][j] = AROUND(u);
  INTERIOR u[i][j] += AROUND(flux);
}

// Where the flux is stored changes from step to step, so an earlier value may last.
// CHECK-LABEL: {{^}}limited:
// CHECK: time tiles of 4 steps; spares for flux, u{{$}}
void limited(float **u, float **flux, int n) {
  INTERIOR if (u[i][j] > 0) flux[i][j] = AROUND(u);
  INTERIOR u[i][j] += AROUND(flux);
}

// CHECK-LABEL: {{^}}periodic:
// CHECK: time tiles of 4 steps; does not store flux; spares for u; wraps round{{$}}
void periodic(float **u, float **flux, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int m = -1; m <= 1; m++) sum += u[(i + m + n) % n][j] + u[i][(j + m + n) % n];
      flux[i][j] = sum;
    }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) u[i][j] += flux[(i + 1) % n][j] - flux[i][(j + 1) % n];
}

// CHECK-LABEL: {{^}}difference:
// CHECK-NOT: time tiles
void difference(float **d, float **u, int n) { INTERIOR d[i][j] = u[i + 1][j] - u[i][j]; }
