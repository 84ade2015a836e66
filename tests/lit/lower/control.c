// Branches and jumps within a nest are kept; those that leave it are assumed not to be taken.
// RUN: %looplift report --dump=lowered %s -- | FileCheck %s
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

// CHECK-LABEL: cases:
// CHECK: if [[K:t[0-9]+]] == 1 || [[K]] == 2
// CHECK-NEXT: if [[K]] == 1
// CHECK-NEXT: a[i] = 1.0
// CHECK-NEXT: a[i] = a[i] + 2.0
// CHECK-NEXT: else
// CHECK-NEXT: a[i] = 0.0
void cases(int n, double *a, int *kind) {
  for (int i = 0; i < n; i++)
    switch (kind[i]) {
    default:
      a[i] = 0;
      break;
    case 1:
      a[i] = 1;
    case 2:
      a[i] += 2;
    }
}

// CHECK: duff:{{.*}} it has a case label inside another statement
void duff(int n, double *a) {
  for (int i = 0; i < n; i++)
    switch (i) {
    case 0:
      if (a[i] > 0)
      case 1:
        a[i] = 0;
    }
}

// CHECK-LABEL: forward:
// CHECK: block [[B:[0-9]+]]
// CHECK: leave [[B]]
void forward(int n, double *a) {
  for (int i = 0; i < n; i++) {
    if (a[i] < 0)
      goto done;
    a[i] *= 2;
  done:
    a[i] += 1;
  }
}

// CHECK: entered:{{.*}} it holds a label that is reached from outside
void entered(int n, double *a) {
  int i = 1;
  goto middle;
  for (i = 0; i < n; i++) {
  middle:
    a[i] = 0;
  }
}

static void fail(const char *why) {
  puts(why);
  exit(1);
}

// CHECK-LABEL: checked:
// CHECK: require i < size
// CHECK: require i != 7
// CHECK: require i != 9
int checked(int n, int size, double *a) {
  for (int i = 0; i < n; i++) {
    assert(i < size);
    if (i == 7)
      fail("seven");
    if (i == 9)
      return i;
    a[i] = 0;
  }
  return 0;
}

// CHECK: always:{{.*}} it jumps out or back with 'return' [early-exit]
void always(int n) {
  for (int i = 0; i < n; i++)
    return;
}

// CHECK-LABEL: quiet:
// CHECK: require verbose == 0
void quiet(int n, double *a, int verbose) {
  for (int i = 0; i < n; i++)
    if (verbose)
      printf("%g", a[i]);
}

// CHECK: loud:{{.*}} it calls 'printf' [call-with-effects]
void loud(int n, double *a, int verbose) {
  for (int i = 0; i < n; i++) {
    if (verbose)
      printf("%g", a[i]);
    verbose = a[i] > 0;
  }
}

// CHECK-LABEL: warns:
// CHECK: require !(a[i] < 0.0)
void warns(int n, double *a) {
  for (int i = 0; i < n; i++) {
    if (a[i] < 0)
      printf("%g", a[i]);
    a[i] *= 2;
  }
}

// CHECK: lists:{{.*}} it calls 'printf' [call-with-effects]
void lists(int n, double *a) {
  for (int i = 0; i < n; i++)
    if (a[i] < 0)
      printf("%g", a[i]);
}

// CHECK: progress:{{.*}} it calls 'printf' [call-with-effects]
void progress(int n, double *a) {
  for (int i = 0; i < n; i++) {
    if (i % 100 == 0)
      printf("%g", a[i]);
    a[i] *= 2;
  }
}

// CHECK: ticks:{{.*}} it reads a volatile object [volatile]
void ticks(int n, double *a, volatile int *clock) {
  for (int i = 0; i < n; i++)
    a[i] = *clock;
}

// CHECK: counts:{{.*}} it holds an atomic operation [volatile]
void counts(int n, int *count) {
  for (int i = 0; i < n; i++)
    __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
}

// CHECK: fenced:{{.*}} it holds inline assembly [inline-assembly]
void fenced(int n) {
  for (int i = 0; i < n; i++)
    __asm__("");
}

// CHECK-LABEL: complains:
// CHECK: require kind[i] >= 0
void complains(int n, int *kind) {
  for (int i = 0; i < n; i++)
    if (kind[i] < 0)
      fprintf(stderr, "bad cell");
}
