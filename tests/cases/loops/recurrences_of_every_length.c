// Lines are solved forwards, backwards and by strides, with every small count of iterations and
// none. Cells are read behind and ahead of those that are written, and some are written twice.
#include <stdio.h>
#include <stdlib.h>

enum { LINES = 300, CELLS = 24 };
static double x[LINES][CELLS], c[LINES][CELLS], block[LINES][CELLS][3];
static float across[CELLS][LINES];
static double last[LINES];

static void show(int n) {
  double sum = 0;
  for (int j = 0; j < LINES; j++)
    for (int i = 0; i < CELLS; i++)
      sum = sum * 0.999 + x[j][i] + c[j][i] + across[i][j] + last[j] + block[j][i][0] +
            2 * block[j][i][1] + 3 * block[j][i][2];
  printf("%d %a\n", n, sum);
}

static void solve(int n) {
  for (int j = 0; j < LINES; j++) // @gpu
    for (int i = 1; i < n; i++) x[j][i] -= c[j][i] * x[j][i - 1];
  for (int j = 0; j < LINES; j++) // @gpu
    for (int i = n - 3; i >= 0; i--) x[j][i] = x[j][i] / 2 - c[j][i] * x[j][i + 1] + x[j][i + 2] / 4;
  for (int j = 0; j < LINES; j++) // @gpu
    for (int i = 0; i < n - 2; i++) {
      const double pivot = 1 / (3 + c[j][i]);
      x[j][i] *= pivot;
      x[j][i + 1] -= c[j][i + 1] * x[j][i];
      x[j][i + 2] -= c[j][i] * x[j][i];
      c[j][i + 1] = c[j][i + 1] * 0.9 + pivot / 10;
    }
  for (int j = 0; j < LINES; j++) { // @gpu
    float value = 7;
    for (size_t i = 2; i < (size_t)n; i += 2) {
      value = across[i - 2][j] * 0.5f + across[i - 1][j] / (float)i;
      across[i][j] = value;
    }
    last[j] += value;
  }
  for (int j = 0; j < LINES; j++) // @gpu
    for (int i = 1; i < n - 1; i++) {
      block[j][i + 1][2] = block[j][i - 1][0] / 3;
      for (int m = 0; m < 2; m++) block[j][i][m] += block[j][i - 1][m] / 2 - block[j][i][2];
    }
  for (int j = 0; j < LINES; j++) // @gpu
    for (int i = 1; i < n - 1; i++) x[j][i - 1] = (x[j][i] + x[j][i + 1]) / 2;
}

int main(void) {
  for (int j = 0; j < LINES; j++)
    for (int i = 0; i < CELLS; i++) {
      x[j][i] = across[i][j] = (float)(rand() % 100) / 50;
      c[j][i] = (rand() % 100) / 200.0;
      for (int m = 0; m < 3; m++) block[j][i][m] = rand() % 7;
    }
  for (int n = 0; n <= CELLS; n++) {
    solve(n);
    show(n);
  }
}
