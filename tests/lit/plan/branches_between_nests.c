// Statements that join a run of nests may branch, on a flag or on a sum that is still on the device.
// RUN: %same_output %t gcc -O1 %s
#include <assert.h>
#include <stdio.h>

static double u[200], v[200];

// One arm reuses the variable whose old value the other needs.
static void excite(double pulse, int echo) {
  if (echo) {
    pulse = u[3];
    u[4] = pulse * pulse;
    u[5] = pulse;
  } else {
    u[4] = pulse;
  }
}

static void step(int n, double t, int echo) {
  for (int i = 0; i < n; i++)
    u[i] = i * t;
  excite(t * t + 1, echo);
  for (int i = 0; i < n; i++)
    v[i] = u[i] + 1;
}

// The launch cannot know whether this is asserted.
static double inverse(double sum, int n) {
  double result = 0;
  if (sum > 0) {
    assert(n > 3);
    result = 1 / sum;
  }
  return result;
}

static void normalise(int n) {
  double sum = 0, factor;
  for (int i = 0; i < n; i++)
    sum += u[i];
  factor = inverse(sum, n);
  for (int i = 0; i < n; i++)
    v[i] = u[i] * factor;
}

int main(void) {
  for (int echo = 0; echo < 2; echo++) {
    step(200, 2, echo);
    printf("%g\n", v[4]);
    normalise(200);
    printf("%g\n", v[4]);
  }
}
