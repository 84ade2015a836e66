// What a nest takes from outside: how it is named, who else can reach it, and whether it is read later.
// RUN: %looplift report --dump=lowered %s -- | FileCheck %s
#include <setjmp.h>

// CHECK-LABEL: counters:
// CHECK-DAG: input int i: scalar i, dead
// CHECK-DAG: input int j: scalar j{{$}}
int counters(int n, double **a) {
  register int i;
  int j;
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++)
      a[i][j] = 0;
  i = j;
  return i;
}

// CHECK-LABEL: again:
// CHECK: input int i: scalar i{{$}}
void again(int n, double *a) {
  int i = 0;
top:
  for (; i < n; i++)
    a[i] = 0;
  if (++n < 9)
    goto top;
}

jmp_buf back;
// CHECK-LABEL: resumed:
// CHECK: input int i: scalar i{{$}}
void resumed(int n, double *a) {
  int i;
  setjmp(back);
  for (i = 0; i < n; i++)
    a[i] = 0;
}

double *probe;
// CHECK-LABEL: reached:
// CHECK: input double t: exposed scalar t{{$}}
void reached(int n, double *a) {
  double t;
  probe = &t;
  for (int i = 0; i < n; i++)
    t = a[i];
}

static double gain;
static double scaled(double x) { return gain * x; }
// CHECK-LABEL: shadowed:
// CHECK-DAG: exposed scalar exported (void *)&gain
// CHECK-DAG: input int gain{{.*}}: scalar gain
void shadowed(int n, double *a, int gain) {
  for (int i = 0; i < n; i++)
    a[i] = scaled(a[i]) + gain;
}

static int counted(void) {
  static int calls[2];
  return ++calls[0];
}
// CHECK: hidden:{{.*}} 'calls' cannot be named where the nest stands
void hidden(int n, int *a) {
  for (int i = 0; i < n; i++)
    a[i] = counted();
}

// CHECK-LABEL: rows:
// CHECK-NOT: sizeof
// CHECK: loop
void rows(int n, double a[n][n]) {
  for (int i = 0; i < n; i++)
    a[i][0] = 0;
}

// A row keeps the length that it had at the declaration.
// CHECK-LABEL: shrunk:
// CHECK: scalar (long)sizeof(*a)
void shrunk(int n, double a[n][n]) {
  n--;
  for (int i = 0; i < n; i++)
    a[i][0] = 0;
}

struct grid {
  int n;
  double *cells;
};
// CHECK-LABEL: layout:
// CHECK: layout sizeof(*g) == 16
void layout(struct grid *g) {
  for (int i = 0; i < g->n; i++)
    g->cells[i] = 0;
}
