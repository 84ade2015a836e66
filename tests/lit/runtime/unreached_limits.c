// A loop that leaves early may have a limit at the end of its counter's type.
// RUN: %same_output %t gcc %s
#include <limits.h>
#include <stdio.h>

enum { N = 300 };
static double x[N], y[N];
static int steps[N], caps[N];

#define STEP double d = (r * r - x[i]) / (2 * r); r -= d; y[i] = r; if (d < 1e-9) break;
#define NEWTON(Counter, loop)                                                                      \
  for (int i = 0; i < N; i++) {                                                                    \
    double r = x[i];                                                                               \
    const int cap = caps[i];                                                                       \
    Counter it = 0;                                                                                \
    loop;                                                                                          \
    y[i] = r, steps[i] = it;                                                                       \
  }                                                                                                \
  printf("%a %d\n", y[N - 1], steps[N - 1]);

static void roots(double real, int whole, long wide) {
  NEWTON(int, do { STEP } while (++it < real))
  NEWTON(int, do { STEP } while (++it < whole))
  NEWTON(int, for (; it <= cap; it++) { STEP })
  NEWTON(long, do { STEP } while (++it < wide))
}

int main(void) {
  for (int i = 0; i < N; i++) x[i] = i + 2, caps[i] = i % 2 ? INT_MAX : 3;
  roots(100, 100, 100);
  roots(1e10, INT_MAX, LONG_MAX);
}
