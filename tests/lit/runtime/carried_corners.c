// Extrema and cursors that are nearly those which the passes know. The values are the program's.
// RUN: %same_output %t gcc -O1 %s
// RUN: %looplift report %s | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000, WIDTH = 4 };

// The least value may rise above its first one.
void starts_again(int n, const double *x, const int *ok, double *out, double least) {
  for (int i = 0; i < n; i++) {
    if (x[i] < least && ok[i])
      least = x[i];
    out[i] = least;
    least = x[i] + 20;
  }
}

// Only the cursor says which cell of a later row is read, and by then that may be overwritten.
int picks_by_cursor(int n, int width, const int *ok, int *rows) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (ok[i]) {
      rows[kept * width] = rows[i * width + (kept & 3)];
      kept++;
    }
  return kept;
}

int counts_the_lost(int n, const int *ok, int *out, int room, int lost) {
  int kept = 0, was_full = 0;
  // CHECK: carried_corners.c:[[@LINE+1]]:{{.*}} a scan for 'kept'
  for (int i = 0; i < n; i++)
    if (ok[i]) {
      if (kept < room) {
        out[kept++] = i;
      } else {
        lost++;
        was_full = 1;
      }
    }
  return kept + 10000 * lost + 5000 * was_full;
}

int main(void) {
  double *x = malloc(N * sizeof *x), *out = malloc(N * sizeof *out);
  int *ok = malloc(N * sizeof *ok), *rows = malloc(N * WIDTH * sizeof *rows);
  for (int i = 0; i < N; i++) {
    x[i] = i * 37 % 101;
    ok[i] = i % 7 < 4;
  }
  for (int i = 0; i < N * WIDTH; i++)
    rows[i] = i;
  starts_again(N, x, ok, out, 0.5);
  printf("%d\n", picks_by_cursor(N, WIDTH, ok, rows));
  unsigned hash = 0;
  for (int i = 0; i < N; i++)
    hash = hash * 31 + (unsigned)out[i] + (unsigned)rows[i * WIDTH];
  printf("%u\n", hash);
  printf("%d\n", counts_the_lost(N, ok, rows, N, 3));
  printf("%d\n", counts_the_lost(N, ok, rows, 100, 3));
}
