// Batches of transforms give the host's results, in the grid and in their work arrays: in place and
// not, with any number of lines, and where a trace finds a cell unfilled or a race within a line.
// RUN: %same_output %t gcc -O1 %s
// RUN: %looplift report %s --dump=plan | FileCheck %s
// RUN: %looplift build --emulate --audit gcc -O1 %s -o %t.audited
// RUN: %t.audited | diff - %t.expected
// RUN: env LOOPLIFT_CHECK=1 %t.lifted | diff - %t.expected
#include <stdio.h>

enum { LINES = 70, LONGEST = 32, HUGE_LINE = 1 << 15 };
#define EACH(v, from, to) for (int v = from; v < to; v++)
typedef struct {
  float re, im;
} Pair;
static Pair grid[LINES][LONGEST], other[LINES][LONGEST], ping[LONGEST], pong[LONGEST];
static double across[LONGEST][LINES], kept[LONGEST + 3], large[HUGE_LINE];

static void pass(int level, int levels, const Pair *from, Pair *to) {
  const int run = 1 << level;
  EACH(r, 0, 1 << (levels - level - 1)) EACH(k, 0, run) {
    const Pair a = from[r * run + k], b = from[r * run + k + (1 << (levels - 1))];
    to[2 * r * run + k] = (Pair){a.re + b.re, a.im - b.re};
    to[2 * r * run + run + k] = (Pair){(a.re - b.im) / 4, (a.im + b.im) / 4};
  }
}

// CHECK-LABEL: site looplift_rows_
// CHECK: teams that share
void rows(Pair (*to)[LONGEST], Pair (*from)[LONGEST], int lines, int filled, int levels) {
  EACH(line, 0, lines) {
    EACH(i, 0, filled) ping[i] = from[line][i];
    EACH(level, 0, levels) {
      pass(level, levels, ping, pong);
      EACH(i, 0, 1 << levels) ping[i] = pong[i];
    }
    EACH(i, 0, 1 << levels) to[line][i] = ping[i];
  }
}

// With a shift, an iteration of the second loop reads what another has written.
// CHECK-LABEL: site looplift_columns_
// CHECK: teams that share
void columns(int n, int mask, int shift) {
  double *const work = kept + 3;
  for (int line = LINES - 1; line >= 0; line--) {
    for (int i = n - 1; i >= 0; i--) work[(i ^ mask) - 3] = across[i][line];
    EACH(i, shift, n) work[i - 3] = work[i - 3] / 2 + work[i - 3 - shift] / 4;
    for (int i = 0; i < n; i += 3) across[i][line] = work[i - 3];
  }
}

// Its work array is too large for shared memory.
// CHECK-LABEL: site looplift_spread_
// CHECK: teams that share
void spread(int n, int shift) {
  EACH(line, 0, LINES) {
    EACH(i, 0, n) large[i << shift] = across[i][line];
    EACH(i, 0, n) across[i][line] = large[(n - 1 - i) << shift] + i;
  }
}

// All rounds but the last read what the line before has left.
void filled_late(int lines, int n, int mask) {
  EACH(line, 0, lines) {
    EACH(i, 0, n) kept[i ^ mask] = across[i][line];
    EACH(round, 0, 30) {
      if (round == 29) kept[n + mask] = line;
      across[0][line] += kept[n + mask] + kept[mask];
    }
  }
}

#define PRINT(type, array)                                                                         \
  do {                                                                                             \
    double sum = 0;                                                                                \
    for (size_t at = 0; at < sizeof array / sizeof(type); at++)                                    \
      sum = sum * 0.999 + ((const type *)array)[at];                                               \
    printf("%a\n", sum);                                                                           \
  } while (0)

int main(int argc, char **argv) {
  EACH(line, 0, LINES) EACH(i, 0, LONGEST) {
    grid[line][i] = (Pair){(line * 3 + i * i) % 19, (line + i) % 5};
    across[i][line] = (line * 7 + i) % 23;
  }
  for (int levels = 4 + argc; levels >= 0; levels -= 2)
    for (int lines = LINES; lines > -9; lines -= 37) {
      rows(other, grid, lines, 1 << levels, levels);
      rows(grid, grid, lines, 1 << levels, levels);
      rows(grid, other, lines, (1 << levels) - 1, levels);
      PRINT(float, grid);
      PRINT(float, other);
      PRINT(float, ping);
      PRINT(float, pong);
    }
  for (int n = LONGEST; n >= 0; n -= 16)
    EACH(shift, 0, 2) {
      columns(n, 5, shift);
      spread(n, 10 * shift);
      PRINT(double, across);
      PRINT(double, kept);
      PRINT(double, large);
    }
  filled_late(LINES - argc, LONGEST - 2 * argc, argc);
  PRINT(double, across);
}
