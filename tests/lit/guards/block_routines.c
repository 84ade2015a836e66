// A function's many accesses to a small block take one guard, if the block is known at its start.
// RUN: %same_output %t gcc -O1 -std=gnu89 %s
// RUN: %looplift build --emulate --audit gcc -O1 %s -o %t.audit && %t.audit | diff - %t.expected
// RUN: %looplift report --dump=guards %s -- | FileCheck %s --implicit-check-not=ELEMENTS
#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };
static double field[N][4], blocks[N][2][2];
struct row {
  double *cells;
};

// CHECK: block_routines.c:[[#@LINE+3]]: ELEMENTS(READ, a, 0, 2)
// CHECK: block_routines.c:[[#@LINE+2]]: ELEMENTS(WRITE, y, 1, 3)
// CHECK-NOT: block_routines.c:[[#@LINE+2]]:
static void take(double a[2][2], double *y) {
  y[1] -= a[0][0] * y[2] + a[0][1] * y[3] + a[1][0] * y[1] + a[1][1];
}

static double moves(double *x) {
  x += 8;
  return x[0] + x[1] + x[2] + x[3];
}

static double escapes(double *x) {
  double **place = &x;
  *place += 16;
  return x[0] + x[1] + x[2] + x[3];
}

static double varies(double a[2][2], int k) { return a[0][k] + a[1][k] + a[k][0] + a[k][1]; }

static double follows(struct row *row) {
  return row->cells[0] + row->cells[1] + row->cells[2] + row->cells[3];
}

static void step(void) {
  int i, m;
  for (i = 0; i < N; i++)
    for (m = 0; m < 4; m++) {
      field[i][m] = field[i][m] / 2 + i + m;
      blocks[i][m / 2][m % 2] += 0.125;
    }
}

static double launches(double *x) {
  const double before = x[0] + x[1];
  step();
  return before + x[2] + x[3];
}

// A site that covers such calls may still run them with guards, since it is short.
// RUN: %looplift translate %s -o %t.out -- && FileCheck %s --check-prefix=TEXT < %t.out/host/block_routines.c
// TEXT: {{^}}static void sweep
// TEXT: looplift_way_of_guard({{.*}}, 1);
// TEXT: looplift_plain_take(blocks
static void sweep(int i) {
  int turn;
  for (turn = 0; turn < 20; turn++)
    take(blocks[(i + turn) % N], field[i]);
}

int main(void) {
  int t, i;
  struct row row = {field[40]};
  for (t = 0; t < 3; t++) {
    printf("%g\n", launches(field[30]));
    printf("%g %g\n", moves(field[10]), escapes(field[20]));
    printf("%g %g\n", varies(blocks[50], t % 2), follows(&row));
    for (i = 0; i < 3; i++)
      sweep(rand() % N);
  }
  for (i = 0; i < N; i++)
    printf("%g\n", field[i][1]);
  return 0;
}
