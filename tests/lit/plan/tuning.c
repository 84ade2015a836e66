// What is tried on stencils and on arrays of structs, and the near misses that are left alone.
// RUN: %looplift report %s --dump=plan | FileCheck %s --match-full-lines --implicit-check-not=structs
// RUN: %looplift report %s --dump=plan --disable=byte-index | FileCheck %s --check-prefix=INDEX
// RUN: %looplift report %s --dump=plan --disable=cell-tiles,pipelines,passes,swaps,records | FileCheck %s --check-prefix=OFF
// INDEX-NOT: dictionary
// OFF-NOT: {{a thread|dictionary|time tiles|swap|structs}}

#define INTERIOR for (int i = 2; i < n - 2; i++) for (int j = 2; j < n - 2; j++)

// CHECK-LABEL: site looplift_diffuse_{{.*}}
// CHECK-NEXT: kernel; 4 x 4 cells a thread
// CHECK: time tiles of 5 steps; from u to v, v to u
void diffuse(float **v, float **u, int n) {
  INTERIOR v[i][j] = u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1];
}

// CHECK-LABEL: site looplift_flat_{{.*}}
// CHECK-NEXT: kernel; 4 x 2 cells a thread
// CHECK: time tiles of 5 steps; from u to v, v to u
void flat(double *v, double *u, int n) {
  INTERIOR v[i * n + j] = u[(i - 1) * n + j - 1] + u[i * n + j + n];
}

// A cell outside the box could divide by zero.
// CHECK-LABEL: site looplift_divides_{{.*}}
// CHECK-NEXT: kernel
void divides(int **v, int **u, int n) { INTERIOR v[i][j] = 100 / u[i - 1][j]; }

// The condition may be all that keeps the load inside its array.
// CHECK-LABEL: site looplift_masked_{{.*}}
// CHECK-NEXT: kernel
void masked(float **v, float **u, char **wet, int n) { INTERIOR v[i][j] = wet[i][j] ? u[i - 9][j] : 0; }

// The two layers may be one, so neither can stay in registers.
// CHECK-LABEL: site looplift_layers_{{.*}}
// CHECK-NEXT: kernel
void layers(float ***u, int p, int q, int n) { INTERIOR u[p][i][j] = 1, u[q][i][j] += 2; }

// CHECK-LABEL: site looplift_far_{{.*}}
// CHECK-NEXT: kernel; 4 x 4 cells a thread
void far(float **v, float **u, int n) { INTERIOR v[i][j] = u[i - 2][j] + u[i][j + 2]; }
// CHECK-LABEL: site looplift_leapfrog_{{.*}}
// CHECK-NEXT: kernel; 4 x 4 cells a thread
void leapfrog(float **v, float **u, int n) { INTERIOR v[i][j] = u[i - 1][j] + u[i][j + 1] - v[i][j]; }

// `old` is only added, `h` is read at an offset, and `e` is written.
// CHECK-LABEL: site looplift_media_{{.*}}
// CHECK-NEXT: kernel; 4 x 4 cells a thread; dictionary of ca cb
void media(float **e, float **h, float **ca, float **cb, float **old, int n) {
  INTERIOR e[i][j] = ca[i][j] * e[i][j] + 0.5f * cb[i][j] * (h[i][j] - h[i - 1][j]) + old[i][j];
}

// CHECK-LABEL: site looplift_copies_{{.*}}
// CHECK-NEXT: kernel; 1 x 4 cells a thread; swap of v and u
void copies(float **u, float **v, int n) { INTERIOR u[i][j] = v[i][j]; }
// CHECK-LABEL: site looplift_scales_{{.*}}
// CHECK-NEXT: kernel; 1 x 4 cells a thread
void scales(float **u, float **v, int n) { INTERIOR u[i][j] = 2 * v[i][j]; }

struct body {
  double x, y, z, mass;
};

// CHECK-LABEL: site looplift_falls_{{.*}}
// CHECK-NEXT: structs of 4 words in p
void falls(struct body *p, int n) {
  for (int i = 0; i < n; i++) p[i].z -= p[i].mass;
}

// A gather finds a struct's members in one cache line.
// CHECK-LABEL: site looplift_gathers_{{.*}}
void gathers(double *to, struct body *p, int *near, int n) {
  for (int i = 0; i < n; i++) to[i] = p[near[i]].x + p[near[i]].y;
}
