// Each form of sum prints the plain build's bits, with its nest on the device. No sum is exact.
// RUN: %looplift report %s --dump=plan | FileCheck %s
// RUN: %same_output %t gcc %s
// RUN: env LOOPLIFT_EAGER=1 %same_output %t gcc %s
// RUN: env LOOPLIFT_CHECK=1 %same_output %t gcc %s
#include <stdio.h>

enum { N = 45, M = 70, LONG = 20000 };
static double a[N][M], b[N][M], x[LONG], y[LONG], value[5 * M], totals[3][2];
static float narrow[LONG];
static int start[M + 1], column[5 * M], head[M], next[5 * M];

// CHECK: line [[#@LINE+4]]: threads over i; sum into 'sum'
// CHECK-NEXT: sum tiles
static void severalTerms(int n, double sum) {
  // clang-format off
  for (int i = n - 1; i >= 0; i -= 2) sum -= x[i] * y[i];
  // CHECK: line [[#@LINE+1]]: threads over i; sum into 'sum'
  for (int i = 0; i < n; i++) { sum = sum + x[i] - y[i]; if (x[i] > 0) sum = y[i] + sum; }
  // clang-format on
  printf("%a\n", sum);
}

static void mixedTypes(int n) {
  float rounded = 0.1f, mixed = 0;
  double wide = 0, peak = 0;
  // CHECK: line [[#@LINE+1]]: threads over i;
  for (int i = 0; i < n; i++) {
    rounded += 0.3 * x[i];
    if (x[i] > 0)
      mixed += narrow[i];
    mixed += y[i];
    wide += narrow[i];
    if (y[i] > peak)
      peak = y[i];
  }
  printf("%a %a %a %a\n", rounded, mixed, wide, peak);
}

static void againstTheGrain(void) {
  double sum = 0;
  // CHECK: line [[#@LINE+1]]: threads over j, i; sum into 'sum'
  for (int j = 0; j < M; j++)
    for (int i = 0; i < N; i++)
      sum += a[i][j];
  printf("%a\n", sum);
}

static void serialOutside(void) {
  double sum = 0;
  // CHECK: line [[#@LINE+1]]: threads over j; sum into 'sum'
  for (int i = 1; i < N; i++)
    for (int j = 0; j < M; j++)
      sum += b[i][j] = 0.7 * b[i - 1][j] + a[i][j];
  printf("%a\n", sum);
}

static void pairs(int n) {
  double energy = 0;
  // CHECK: line [[#@LINE+1]]: threads over i; sum into 'energy'
  for (int i = 0; i < n; i++) {
    energy += x[i] * x[i];
    for (int j = i + 1; j < n; j++)
      energy -= 1 / (y[i] + y[j]);
  }
  // CHECK: line [[#@LINE+1]]: threads over j, i; sum into 'energy'
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      energy += x[i] / y[j];
  printf("%a\n", energy);
}

static void leftEarly(int n) {
  double sum = 0;
  // CHECK: line [[#@LINE+1]]: threads over i; sum into 'sum'
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 9; k++) {
      if (x[i + k] > 3)
        break;
      sum += y[i + k];
    }
  printf("%a\n", sum);
}

static void sparse(int rows) {
  double form = 0, dot = 0;
  // CHECK: line [[#@LINE+1]]: threads over {{.*}}r; sum into 'form'
  for (int r = 0; r < rows; r++)
    for (int e = start[r]; e < start[r + 1]; e++)
      form += x[r] * value[e] * x[column[e]];
  // CHECK: line [[#@LINE+2]]: threads over r; sum into 'dot'
  // CHECK-NEXT: staged rows
  for (int r = 0; r < rows; r++) {
    double row = 0;
    for (int e = start[r]; e < start[r + 1]; e++)
      row += value[e] * x[column[e]];
    dot += row * y[r];
  }
  printf("%a %a\n", form, dot);
}

static void lists(int cells) {
  double energy = 0.1;
  // CHECK: line [[#@LINE+1]]: threads over {{.*}}c; sum into 'energy'
  for (int c = 0; c < cells; c++) {
    for (int side = 0; side < 2; side++)
      for (int j = head[(c + side) % M]; j >= 0; j = next[j])
        if (x[j] > -1)
          energy += x[j] / y[c];
    energy -= y[c];
  }
  // CHECK: line [[#@LINE+1]]: threads over i, c; sum into 'energy'
  for (int c = 0; c < cells; c++)
    for (int i = head[c]; i >= 0; i = next[i])
      for (int j = next[i]; j >= 0; j = next[j])
        energy += x[i] * x[j];
  printf("%a\n", energy);
}

static void fixedCells(double (*into)[2], int k) {
  // CHECK: line [[#@LINE+1]]: threads over j, i; sum into 'into'
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++) {
      into[k][0] += a[i][j];
      into[k][1] -= a[i][j] * a[i][j];
    }
  printf("%a %a\n", into[k][0], into[k][1]);
}

// The weight changes little, and then much, so that guesses from earlier steps hold and then fail.
static void stencil(double weight) {
  double error = 1e3;
  // CHECK: line [[#@LINE+2]]: threads over j, i; sum into 'error'
  // CHECK-NEXT: sum segments
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < M - 1; j++) {
      b[i][j] = weight * (a[i - 1][j] + a[i + 1][j]);
      error += (b[i][j] - a[i][j]) * (b[i][j] - a[i][j]);
    }
  // A second run of this one would see its own stores.
  // CHECK: line [[#@LINE+2]]: threads over j, i; sum into 'error'
  // CHECK-NEXT: sum tiles
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < M - 1; j++) {
      b[i][j] += weight * (a[i - 1][j] + a[i + 1][j]);
      error += b[i][j] * b[i][j];
    }
  printf("%a\n", error);
}

static void unranked(int n) {
  double sum = 0;
  float late = 0;
  // CHECK: host line [[#@LINE+1]] [exact-arithmetic]: the sum 'sum' must keep its order
  for (int i = 0; i < n; i++)
    for (double left = y[i]; left > 0.1; left *= 0.5)
      sum += left;
  // It is rounded to `float` only after every second term.
  // CHECK: host line [[#@LINE+1]] [exact-arithmetic]: the sum 'late' must keep its order
  for (int i = 0; i < n; i++)
    late = late + x[i] + y[i];
  printf("%a %a\n", sum, late);
}

int main(void) {
  for (int i = 0; i < LONG; i++) {
    x[i] = (i * 7919 % 1009 - 400) / 97.0;
    narrow[i] = y[i] = 0.3 + i * 31 % 211 / 13.0;
  }
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      a[i][j] = b[i][j] = (i * 37 + j * j) % 53 / 700.0 - 0.01;
  for (int r = 0; r < M; r++)
    start[r + 1] = start[r] + r * 7 % 6;
  for (int e = 0; e < 5 * M; e++) {
    column[e] = e * 11 % M;
    value[e] = 1.0 / (3 + e);
  }
  for (int n = 0; n < LONG; n = 38 * n + 499) {
    severalTerms(n, -0.0);
    mixedTypes(n);
  }
  againstTheGrain();
  serialOutside();
  pairs(200);
  leftEarly(500);
  sparse(M);
  for (int round = 0; round < 3; round++) { // The lists are empty, then short, and then longer.
    for (int c = 0; c < M; c++)
      head[c] = -1;
    for (int j = 0; j < 2 * round * M; j++) {
      next[j] = head[j * j % M];
      head[j * j % M] = j;
    }
    lists(M);
  }
  fixedCells(totals, 1);
  for (int step = 0; step < 6; step++)
    stencil(step < 4 ? 0.5 + 1e-4 * step : 40);
  unranked(100);
  return 0;
}
