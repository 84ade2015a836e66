// Local objects become scalars and arrays of scalars.
// RUN: %looplift report --dump=lowered %s -- | FileCheck %s
#include <stdlib.h>
#include <string.h>

struct cell {
  double w[3];
  int n;
};

// CHECK-LABEL: members:
// CHECK-DAG: double c_w[12]
// CHECK-DAG: c_w[(long)k * 3L + (long)i] = 1.0
// CHECK-DAG: c_n[(long)k] = 2
void members(int n, int k) {
  for (int i = 0; i < n; i++) {
    struct cell c[4];
    c[k].w[i] = 1;
    c[k].n = 2;
  }
}

// CHECK-LABEL: puns:
// CHECK: bits[i] = bitCast<unsigned>(pun_f)
// CHECK: whole = bitCast<unsigned>(
void puns(int n, float *a, unsigned *bits) {
  for (int i = 0; i < n; i++) {
    union {
      float f;
      unsigned u;
    } pun;
    pun.f = a[i];
    bits[i] = pun.u;
    unsigned whole;
    memcpy(&whole, &a[i], sizeof whole);
  }
}

// CHECK-LABEL: table:
// CHECK-NOT: input {{.*}} weight
// CHECK: a[i] = 0.5 + weight[
void table(int n, double *a) {
  static const double weight[] = {0.25, 1.0 / 2};
  for (int i = 0; i < n; i++)
    a[i] = weight[1] + weight[i & 1];
}

// CHECK-LABEL: scratch:
// CHECK: double w[128]
// CHECK: require {{.*}} <= 128L
void scratch(int n, int m, double *a) {
  for (int i = 0; i < n; i++) {
    double w[m];
    double *v = malloc(4 * sizeof *v);
    v[3] = w[0] = a[i];
    free(v);
  }
}

// CHECK: kept:{{.*}} it stores a pointer in memory
void kept(int n, double **rows) {
  for (int i = 0; i < n; i++)
    rows[i] = malloc(4 * sizeof(double));
}

// CHECK: carried:{{.*}} 'last' keeps memory from one iteration to the next
void carried(int n) {
  for (int i = 0; i < n; i++) {
    double *last;
    for (int j = 0; j < n; j++)
      last = malloc(sizeof *last);
  }
}

// CHECK: swapped:{{.*}} moves from one object to another in a loop
void swapped(int n, double *a) {
  for (int i = 0; i < n; i++) {
    double x[2], y[2], *now = x;
    for (int j = 0; j < n; j++) {
      a[i] += now[0];
      now = y;
    }
  }
}

struct flags {
  unsigned long solid : 40;
};
// CHECK: fields:{{.*}} it uses the wide bit-field 'solid' [unsupported-type]
void fields(int n, struct flags *f) {
  for (int i = 0; i < n; i++)
    f[i].solid = 1;
}

struct __attribute__((packed)) record {
  char tag;
  double value;
};
// CHECK: packed:{{.*}} it uses the packed member 'value' [unsupported-type]
void packed(int n, struct record *r) {
  for (int i = 0; i < n; i++)
    r[i].value = 1;
}

static int east[] = {0, 1, -1};
static int north[] = {0, 1, -1};
void turn(void) { north[0]++; }
// CHECK-LABEL: unwritten:
// CHECK: a[i] = -1 + north[2]
void unwritten(int n, int *a) {
  for (int i = 0; i < n; i++)
    a[i] = east[2] + north[2];
}
