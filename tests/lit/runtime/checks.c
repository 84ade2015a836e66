// Kernels test what the launch cannot. After a failure all is as it was, and the host's text runs.
// RUN: %same_output %t gcc -O0 %s -lm
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
// RUN: %looplift build --emulate --audit gcc -O0 %s -lm -o %t.audited
// RUN: env LOOPLIFT_EAGER=1 %t.audited | diff - %t.expected
// RUN: %looplift build --emulate --audit --disable=early-checks gcc -O0 %s -lm -o %t.undone
// RUN: env LOOPLIFT_EAGER=1 %t.undone | diff - %t.expected
// RUN: env LOOPLIFT_CHECK=1 %t.undone | diff - %t.expected
// RUN: env LOOPLIFT_CHECK=1 %t.audited | diff - %t.expected
// RUN: env LOOPLIFT_RANDOM_CLOCK=3 %t.audited | diff - %t.expected
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { N = 96 };
static double u[N], v[N], w[N], unrelated[N], table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static int kind[N], warnings;

static void show(const char *name, const double *a) {
  double sum = 0;
  for (int i = 0; i < N; i += 5) printf("%s %.17g\n", name, sum += a[i]);
}

static void fill(double *a, double first) {
  for (int i = 0; i < N; i++) a[i] = first + i % 7;
}

// The old cells of `u` and `v` are on the device alone, and the warning reads another array there.
// CHECK: [[@LINE+2]]: 4 on the device, 1 on the host, wrap-or-exit
static void heavy(double bad) {
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 40; k++) u[i] += 1 / (k + u[i]);
    v[i] = u[i] * w[i];
    if (w[i] == bad && v[i] > 0) {
      printf("cell %d: %g %g %g\n", i, u[N - 1], v[N - 1], unrelated[i]);
      v[i] = unrelated[N - 1 - i];
    }
  }
}

// Cells that it would have overwritten keep their values, as does its sum.
// CHECK: [[@LINE+3]]: 1 on the device, 1 on the host, wrap-or-exit
static int scale(double limit, double *total) {
  double sum = *total;
  for (int i = 0; i < N; i++) {
    v[i] = 2 * w[i];
    if (v[i] > limit) return i;
    sum += v[i];
  }
  *total = sum;
  return -1;
}

// Past the marker, the subscripts are wild, the divisors zero and the inner loop endless.
// CHECK: [[@LINE+2]]: 1 on the device, 1 on the host, wrap-or-exit
static void until_marker(const int *parts) {
  for (int i = 0; i < N; i++) {
    if (w[i] < 0) return;
    const double own[3] = {w[i], u[i], 1};
    double x = w[i];
    while (x != 0) x = floor(x / 2);
    v[i] = table[kind[i]] + own[kind[i] % 8] + 100 / parts[i] + x;
  }
}

// The limit lies past the end of the memory.
// CHECK: [[@LINE+2]]: 0 on the device, 1 on the host, unknown-extent
static void too_far(const double *from, int n) {
  for (int i = 0; i < n; i++) {
    if (from[i] < 0) return;
    v[i % N] += from[i];
  }
}

// So does the list, where an inspector follows it.
// CHECK: [[@LINE+2]]: 0 on the device, 1 on the host
static void listed(double *const *rows, const int *list, int n, double *out) {
  for (int i = 0; i < n; i++) {
    if (w[i] < 0) return;
    out[i] = rows[list[i]][kind[list[i]]];
  }
}

// CHECK: [[@LINE+2]]: 1 on the device, 1 on the host, wrap-or-exit
static void scatter(double limit) {
  for (int i = 0; i < N; i++) {
    v[kind[i]] += w[i] / 3;
    if (w[i] > limit) printf("large at %d, after %g\n", i, v[kind[i]]);
  }
}

// CHECK: [[@LINE+2]]: 1 on the device, 1 on the host, wrap-or-exit
static int sweep(double **a, double limit) {
  for (int i = 1; i < N; i++)
    for (int j = 1; j < N; j++) {
      a[i][j] = 0.5 * (a[i - 1][j] + a[i][j - 1]) + 1;
      if (a[i][j] > limit) return i * N + j;
    }
  return 0;
}

// CHECK: [[@LINE+3]]: 1 on the device, 1 on the host, wrap-or-exit
static int flagged(double limit) {
  int ok = 1, i;
  for (i = 0; i < N && ok; i++) {
    u[i] = u[i] * 0.5 + w[i];
    if (u[i] > limit) ok = 0;
  }
  return ok ? -1 : i;
}

// CHECK: [[@LINE+2]]: 2 on the device, 1 on the host, wrap-or-exit
static void counted(double least) {
  for (int i = 0; i < N; i++) {
    v[i] = w[i] - 1;
    if (v[i] < least) {
      if (warnings < 3) {
        printf("low at %d\n", i);
        warnings++;
      }
      v[i] = least;
    }
  }
}

// A check that has passed stands until its list changes, on either side.
// CHECK: [[@LINE+2]]: 4 on the device, 2 on the host, wrap-or-exit
static void by_kind(int kinds) {
  for (int i = 0; i < N; i++) {
    if (kind[i] >= kinds) puts("unknown kind");
    u[i] += kind[i];
  }
}

// It fails in runs 1, 2, 7 and 20, and pauses in between.
// CHECK: [[@LINE+2]]: 1 on the device, 48 on the host, wrap-or-exit
static void always(double bad) {
  for (int i = 0; i < N; i++) {
    u[i] += 1;
    if (w[i] == bad) putchar('.');
  }
}

static void set_kinds(int period) {
  for (int i = 0; i < N; i++) kind[i] = i % period;
}

int main(void) {
  fill(u, 1), fill(w, 2), fill(unrelated, 9);
  heavy(-1), heavy(-1), heavy(-1), heavy(5), heavy(-1);
  show("u", u), show("v", v);

  double total = 0.1;
  printf("%d\n", scale(100, &total));
  fill(w, 3);
  printf("%d %.17g\n", scale(15, &total), total);
  show("v", v);

  int *parts = malloc(N * sizeof *parts);
  set_kinds(3);
  for (int i = 0; i < N; i++) parts[i] = 1 + i;
  until_marker(parts);
  w[40] = -1, w[41] = NAN, kind[42] = 1 << 28, kind[43] = 7, parts[44] = 0;
  until_marker(parts);
  show("v", v);

  char *pages = mmap(NULL, 3 << 12, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + 4096, 4096, PROT_NONE);
  double *last = (double *)(pages + 4096) - 50;
  last[20] = -1;
  too_far(last, 600);
  double *rows[N];
  for (int i = 0; i < N; i++) fill(rows[i] = malloc(N * sizeof **rows), i);
  listed(rows, (int *)(pages + 4096) - 41, N, v);
  show("v", v);

  set_kinds(5), fill(w, 1);
  scatter(100), scatter(6.5);
  show("v", v);
  printf("%d\n", sweep(rows, 1e9));
  rows[0][1] = 1e4;
  printf("%d\n", sweep(rows, 1000));
  show("row", rows[1]), show("row", rows[N - 1]);
  printf("%d\n", flagged(1e9));
  printf("%d\n", flagged(12));
  counted(-5), counted(0.5), counted(0.5);
  show("u", u), show("v", v);

  by_kind(5), by_kind(5), kind[9] = 5, by_kind(5), kind[9] = 0, by_kind(5), by_kind(5);
  set_kinds(6), by_kind(5);
  for (volatile int run = 1; run < 50; run++) always(run < 30 ? 3 : -1);
  show("u", u);
}
