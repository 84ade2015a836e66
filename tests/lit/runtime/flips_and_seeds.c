// Scalars that flip, or that advance without data, have the host's values in and after their loops.
// RUN: %same_output %t gcc -O1 %s
// RUN: %looplift report %s | FileCheck %s
#include <stdio.h>

enum { N = 40 };
#define EACH(v, from, to) for (int v = from; v < to; v++)
static double u[N][N], cube[N][N][N];

// CHECK-DAG: flips_and_seeds.c:[[@LINE+4]]:{{.*}}threads over i, j
void flips(int n, int start, double sign, unsigned bits) {
  _Bool odd = start;
  int j;
  for (j = n - 1; j >= 0; j--, start = 3 - start) {
    sign = -sign;
    EACH(i, 0, N) u[j][i] += sign * start + odd * 8 + bits * i;
    odd = !odd;
    bits ^= 5;
  }
  printf("%d %d %a %d %u\n", j, start, sign, odd, bits);
}

void tested_last(int n, long mask) {
  int j = 0;
  do {
    mask = ~mask;
    EACH(i, 0, N) u[j][i] += mask;
  } while (++j < n);
  printf("%ld\n", mask);
}

// CHECK-DAG: flips_and_seeds.c:[[@LINE+2]]:{{.*}}threads over j, k
void seeds(int planes, int rows, unsigned plane) {
  for (int k = planes - 1; k >= 0; k -= 2) {
    unsigned row = plane;
    EACH(j, 1, rows) {
      unsigned cell = row;
      EACH(i, 0, N) cube[k][j][i] += (cell = (cell ^ 1) * 69069) >> 20;
      const unsigned mixed = row ^ (row >> 7);
      row = mixed * 40503 + j;
    }
    plane = k % 3 ? plane * 48271 : plane + k;
  }
}

// CHECK-DAG: flips_and_seeds.c:[[@LINE+2]]:{{.*}}last value of 'seed'
void kept_seed(int n, unsigned seed) {
  EACH(j, 0, n) {
    seed = (seed ^ 3) * 48271 + 11;
    EACH(i, 0, N) u[j][i] += (seed >> 9) % (i + 1);
  }
  printf("%u\n", seed);
}

static void print(const double *cells, int count) {
  double sum = 0;
  EACH(at, 0, count) sum = sum * 0.999 + cells[at];
  printf("%a\n", sum);
}

int main(int argc, char **argv) {
  for (int n = N + 1 - argc; n > -14; n -= 13) {
    flips(n, n & 1, 0.5, n);
    tested_last(n, n);
    seeds(n, N, 12345);
    seeds(N, n, 54321);
    kept_seed(n, 7);
    print(u[0], N * N), print(cube[0][0], N * N * N);
  }
}
