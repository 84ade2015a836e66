// Guards are left out where the types, the storage or the order of events show that they cannot matter.
// RUN: %looplift report --dump=guards %s | FileCheck %s --implicit-check-not=READ --implicit-check-not=WRITE
// RUN: %looplift report --dump=guards %s -- -fno-strict-aliasing | FileCheck %s --check-prefix=LOOSE
#include <stdio.h>
#include <stdlib.h>

static float *u;
static int *kind, *log_book;
static short *other;
static const float weights[] = {1, 2, 3};
static float gain, watched, *watcher = &watched;

// Only runs before the first launch.
static void set_up(int n) {
  u = calloc(n, sizeof *u), kind = calloc(n, sizeof *kind);
  log_book = calloc(n, sizeof *log_book), other = calloc(n, sizeof *other);
  u[0] = 1;
}

static void probe(int step) {
  float own[4] = {0};
  own[step % 4] = weights[step % 3] * gain;
  // CHECK: :[[#@LINE+1]]: READ() u[step]
  printf("%g %g\n", u[step], own[0]);
  // CHECK: :[[#@LINE+1]]: READ() watched
  printf("%g %p\n", watched, (void *)watcher);
  // Kernels read ints, and write none.
  // LOOSE: :[[#@LINE+1]]: READ() log_book[step]
  printf("%d\n", log_book[step]);
  // CHECK: :[[#@LINE+1]]: WRITE() log_book[step]
  log_book[step]++;
  // CHECK: :[[#@LINE+1]]: WRITE() other[step]
  other[step]++;
  // CHECK: :[[#@LINE+1]]: READ() ((unsigned char *)other)[step]
  putchar(((unsigned char *)other)[step]);
}

// CHECK: :[[#@LINE+1]]: MAIN_SCOPE(0)
int main(int argc, char **argv) {
  set_up(argc);
  u[0] += 2;
  for (int step = 0; step < argc; step++) {
    // CHECK: :[[#@LINE+1]]: READ() u[0]
    printf("%g\n", u[0]);
    for (int i = 0; i < argc; i++)
      u[i] += kind[i];
    probe(step);
  }
}
