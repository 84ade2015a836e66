// A choice between cells of one array becomes a choice of subscripts.
// RUN: %looplift report %s --dump=select-cells | FileCheck %s

// CHECK-LABEL: {{^}}one_array:
// CHECK: next(c) = *(wall(c) != (signed char)0 ? &f(c + back) : &f(c + from))
void one_array(float *next, float *f, char *wall, int back, int from, int n) {
  for (int c = 0; c < n; c++)
    if (wall[c]) next[c] = f[c + back];
    else next[c] = f[c + from];
}

// CHECK-LABEL: {{^}}two_arrays:
// CHECK: next(c) = f(c + 1)
// CHECK-NEXT: else
void two_arrays(float *next, float *f, float *g, char *wall, int n) {
  for (int c = 0; c < n; c++)
    if (wall[c]) next[c] = f[c + 1];
    else next[c] = g[c];
}
