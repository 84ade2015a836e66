// Under auto, a nest that runs once asks for the GPU if its loops are long, and not if they are short.
// The long ones stop the program in their first iteration, which a sample does not heed.
// REQUIRES: nvcc
// RUN: %looplift build --arch=sm_90 gcc -O2 %s -lm -o %t
// RUN: gcc -O2 %s -lm -o %t.plain
// DEFINE: %{run} = env CUDA_VISIBLE_DEVICES= %t

// RUN: %{run} escape 100000 stop 2>&1 | FileCheck %s
// RUN: %{run} decay 100 stop 2>&1 | FileCheck %s
// RUN: %{run} relax 1e-300 stop 2>&1 | FileCheck %s
// RUN: %{run} rows 500000 stop 2>&1 | FileCheck %s
// CHECK: no GPU is usable

// RUN: for short in "escape 50" "decay 0.1" "relax 0.9" "rows 50" "roots 1e9" "masked 1e6" "chase 0"; do \
// RUN:   %t.plain $short > %t.expected && %{run} $short 2>&1 | diff - %t.expected || exit 1; done

// The samples run on the emulator too if its clock is random.
// RUN: %looplift build --emulate gcc -O2 %s -lm -o %t.emulated
// RUN: %t.plain decay 0.01 > %t.expected
// RUN: env LOOPLIFT_RANDOM_CLOCK=1 %t.emulated decay 0.01 | diff - %t.expected
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 256, N = SIDE * SIDE };
static int stop = -1;

static void escape(double *depth, int most) {
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) {
      if (x == stop)
        exit(0);
      const double a = -2 + 2.6 * x / SIDE, b = -1.3 + 2.6 * y / SIDE;
      double re = 0, im = 0;
      int n = 0;
      while (re * re + im * im < 4 && n < most) {
        const double t = re * re - im * im + a;
        im = 2 * re * im + b;
        re = t;
        n++;
      }
      depth[y * SIDE + x] = n;
    }
}

// The trips depend on the nest's own stores.
static void decay(double *y, double *t, double end) {
  for (int i = 0; i < N; i++) {
    if (i == stop)
      exit(0);
    while (t[i] < end) {
      const double h = 1e-2 / (1 + y[i] * y[i]);
      y[i] -= h * y[i];
      t[i] += h;
    }
  }
}

// They depend on an array of which each thread has a copy.
static void relax(double *x, double least) {
  double work[200];
  for (int i = 0; i < N; i++) {
    if (i == stop)
      exit(0);
    for (int k = 0; k < 200; k++)
      work[k] = x[i];
    while (work[0] > least)
      for (int k = 0; k < 200; k++)
        work[k] *= 0.8;
    x[i] = work[199];
  }
}

static void rows(const int *length, double *sum) {
  for (int r = 0; r < N; r++) {
    if (r == stop)
      exit(0);
    double s = 0;
    for (int e = 0; e < length[r]; e++)
      s += 1.0 / (r + e + 1);
    sum[r] = s;
  }
}

// The bounds of the next two promise far more than they do.
static void roots(double *x, int most) {
  for (int i = 0; i < N; i++) {
    double root = x[i];
    for (int step = 0; step < most; step++) {
      if (fabs(root * root - x[i]) < 1e-9)
        break;
      root = 0.5 * (root + x[i] / root);
    }
    x[i] = root;
  }
}

static void masked(double *x, int steps) {
  for (int i = 0; i < N; i++)
    if (i == 7)
      for (int step = 0; step < steps; step++)
        x[i] = 0.5 * x[i] + step;
}

// The program stops before it would follow a link that leads nowhere.
static void chase(const long *next, double *last, int end) {
  for (int i = 0; i < N; i++) {
    if (i == end)
      exit(0);
    long at = i;
    while (next[at] != 0)
      at = next[at];
    last[i] = at;
  }
}

int main(int argc, char **argv) {
  const double size = atof(argv[2]);
  stop = argc > 3 ? 0 : -1;
  int *length = calloc(N, sizeof *length);
  long *next = calloc(N, sizeof *next);
  double *x = calloc(N, sizeof *x), *t = calloc(N, sizeof *t);
  for (int i = 0; i < N; i++) {
    x[i] = 1 + rand() % 100 / 100.0;
    length[i] = size;
    next[i] = 1L << 44;
  }
  if (strcmp(argv[1], "escape") == 0)
    escape(x, size);
  if (strcmp(argv[1], "decay") == 0)
    decay(x, t, size);
  if (strcmp(argv[1], "relax") == 0)
    relax(x, size);
  if (strcmp(argv[1], "rows") == 0)
    rows(length, x);
  if (strcmp(argv[1], "roots") == 0)
    roots(x, size);
  if (strcmp(argv[1], "masked") == 0)
    masked(x, size);
  if (strcmp(argv[1], "chase") == 0)
    chase(next, x, size);
  printf("%.17g %.17g\n", x[7], t[7]);
}
