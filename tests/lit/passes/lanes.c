// The loops over a batch's lanes become one, and its arrays variables, unless lanes use each other.
// RUN: %looplift report %s --dump=lanes | FileCheck %s
#define LANES for (int l = 0; l < 64; l++)

// CHECK-LABEL: {{^}}apart:
// CHECK: for b
// CHECK-NEXT: for l in [0, 64)
// CHECK-NEXT: float x
// CHECK-NEXT: x = in(b, l)
// CHECK-NEXT: for turn
// CHECK-NEXT: x = x * x
// CHECK-NEXT: out(b, l) = x
void apart(int n, int turns, float *out, const float *in) {
  for (int b = 0; b < n; b++) {
    float x[64];
    LANES x[l] = in[b * 64 + l];
    for (int turn = 0; turn < turns; turn++) LANES x[l] *= x[l];
    LANES out[b * 64 + l] = x[l];
  }
}

// CHECK-LABEL: {{^}}reversed:
// CHECK: for b
// CHECK-NEXT: float x[64]
void reversed(int n, int turns, float *out, const float *in) {
  for (int b = 0; b < n; b++) {
    float x[64];
    LANES x[l] = in[b * 64 + l];
    for (int turn = 0; turn < turns; turn++) LANES x[l] *= x[l];
    LANES out[b * 64 + l] = x[63 - l];
  }
}
