// Routines that are given one array twice have the host's results, whether or not their threads
// can allow for that.
// RUN: %same_output %t gcc -O1 %s
// RUN: %looplift build --emulate --audit gcc -O1 %s -o %t.audited
// RUN: env LOOPLIFT_EAGER=1 %t.audited | diff - %t.expected
#include <stdio.h>

enum { ROWS = 40, N = 48 };
#define EACH(v, from, to) for (int v = from; v < to; v++)
typedef double (*Rows)[N];
static double a[ROWS][N], b[ROWS][N], weights[N][N];

// Threads over k and the second i would each read all of a row that others write.
void shared_row(Rows to, Rows from) {
  EACH(k, 0, 3) {
    double sum = 0;
    EACH(i, 0, N) sum += from[k][i];
    EACH(i, 0, N) to[k][i] = sum / (i + N);
  }
}

void own_row(Rows to, Rows from) {
  EACH(k, 0, ROWS) {
    double sum = 0;
    EACH(i, 0, N) sum += from[k][i];
    EACH(i, 0, N) to[k][i] = sum = sum / 64 + from[k][i] / 2;
  }
}

// In place, the second loop sees what the first has stored.
void two_loops(Rows to, Rows from, int n) {
  EACH(k, 0, ROWS) {
    EACH(i, 0, n) to[k][i] = from[k][i] / 2 + i;
    EACH(i, 0, n) to[k][i] += from[k][i] / 4;
  }
}

void product(Rows to, Rows from) {
  EACH(k, 0, ROWS) EACH(i, 0, N) EACH(m, 0, N) to[k][i] += from[k][i] * weights[i][m] * weights[k][m];
}

void sweep(Rows to, Rows from) {
  EACH(k, 1, ROWS) EACH(i, 1, N) to[k][i] = (to[k - 1][i] + to[k][i - 1] + from[k][i]) / 3;
}

void neighbours(void *out, void *in) {
  Rows to = out, from = in;
  EACH(k, 1, ROWS) EACH(i, 1, N) to[k][i] = (from[k - 1][i] + from[k][i - 1] + from[k][i]) / 3;
}

static void print(void) {
  double sum = 0;
  EACH(k, 0, ROWS) EACH(i, 0, N) sum = sum * 0.999 + a[k][i] + 3 * b[k][i];
  printf("%a\n", sum);
}

#define BOTH_WAYS(routine, ...)                                                                    \
  routine(b, a __VA_ARGS__), print(), routine(a, a __VA_ARGS__), print()

int main(int argc, char **argv) {
  EACH(k, 0, ROWS) EACH(i, 0, N) a[k][i] = (k * 5 + i) % 11;
  EACH(k, 0, N) EACH(i, 0, N) weights[k][i] = (k + i * 3) % 7 / 64.0;
  BOTH_WAYS(shared_row);
  BOTH_WAYS(own_row);
  BOTH_WAYS(two_loops, , N - argc);
  BOTH_WAYS(product);
  BOTH_WAYS(sweep);
  BOTH_WAYS(neighbours);
}
