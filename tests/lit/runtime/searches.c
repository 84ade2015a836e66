// A search that stores nothing gives its first match, with all that the loop leaves behind.
// RUN: %same_output %t gcc -O0 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s --implicit-check-not="the host,"
// RUN: %looplift build --emulate --audit g++ -O0 -Wall -Werror -x c++ %s -o %t.audited
// RUN: %t.audited | diff - %t.expected
// RUN: env LOOPLIFT_CHECK=1 %t.audited | diff - %t.expected
#include <stdbool.h>
#include <stdio.h>

enum { N = 70 };
static double a[N], grid[N][N];

// CHECK: [[@LINE+3]]: 8 on the device
static int by_counter(int n, double limit) {
  int i;
  for (i = 3; i < n; i++)
    if (a[i] > limit) break;
  return i;
}

// CHECK: [[@LINE+3]]: 8 on the device
static int by_header(int n, double limit) {
  int i = 0;
  while (i < n && a[i] <= limit) i++;
  return i;
}

// CHECK: [[@LINE+3]]: 8 on the device
static int by_flag(int n, double limit) {
  int found = 0, i;
  for (i = 0; i < n && !found; i++)
    if (a[i] > limit) found = 1;
  return found ? i : -i;
}

// CHECK: [[@LINE+3]]: 8 on the device
static double backwards(int n, double limit) {
  double square = -1;
  for (int i = n - 1; i >= 0; i -= 2) {
    square = a[i] * a[i];
    if (square > limit * limit) break;
  }
  return square;
}

// CHECK: [[@LINE+3]]: 8 on the device
static int by_two_breaks(int n, double limit) {
  int i, j = -1, found = 0;
  for (i = 0; i < n; i++) {
    for (j = 0; j < n; j++)
      if (grid[i][j] > limit) {
        found = 1;
        break;
      }
    if (found) break;
  }
  return 100 * i + j;
}

// CHECK: [[@LINE+3]]: 8 on the device
static int by_two_flags(int n, double limit) {
  int i, j = -1, found = 0;
  for (i = 0; i < n && !found; i++)
    for (j = 0; j < n && !found; j++)
      if (grid[i][j] > limit) found = 1;
  return 10000 * found + 100 * i + j;
}

// CHECK: [[@LINE+2]]: 8 on the device
static long by_returns(int n, double limit, double *value) {
  for (int i = 0; i < n; i++) {
    if (a[i] > 3 * limit) return -i;
    if (a[i] < -limit) break;
    if (a[i] > limit) {
      *value = a[i];
      return i;
    }
  }
  return 1000;
}

// CHECK: [[@LINE+2]]: 8 on the device
static bool all_below(int n, double limit) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (!(grid[i][j] <= limit)) return false;
  return true;
}

// CHECK: [[@LINE+4]]: 8 on the device
static double by_goto(int n, double limit) {
  int place;
  double value;
  for (int i = 0; i < n; i++)
    if (a[i] > limit) {
      place = i;
      value = a[i];
      goto found;
    }
  place = -1;
  value = 0;
found:
  return place + value / 1000;
}

int main(void) {
  for (int i = 0; i < N; i++) a[i] = i * 37 % 101 - (i == 11 ? 90 : 0);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) grid[i][j] = (i * 3 + j * 31) % 97 + i / 10;
  a[N - 1] = grid[N - 1][N - 1] = 150;
  static const double limits[] = {-1, 10, 60, 80, 99, 120, 200, 200};
  for (int round = 0; round < 8; round++) {
    const int n = round == 7 ? 0 : N;
    const double limit = limits[round];
    double value = 0.5;
    const long place = by_returns(n, limit, &value);
    printf("%d %d %d %g", by_counter(n, limit), by_header(n, limit), by_flag(n, limit), backwards(n, limit));
    printf(" %d %d %ld %g", by_two_breaks(n, limit), by_two_flags(n, limit), place, value);
    printf(" %d %g\n", all_below(n, limit), by_goto(n, limit));
  }
}
