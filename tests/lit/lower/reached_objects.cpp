// An object is not dead or constant just because no statement names it again: its constructor may
// have handed out its address, and a default member initialiser that of a table.
// RUN: %same_output %t g++ -O1 %s
#include <stdio.h>

constexpr int n = 200;
static const double *watched;

struct Probe {
  double cells[n];
  Probe() { watched = cells; }
};
struct Holder {
  Probe probe;
};
struct Buffers {
  double first[n];
  double *now = first;
};

static double weights[2] = {1, 2};
struct Tuner {
  double *weight = weights;
};
static Tuner tuner;
static double out[n];

int main() {
  Holder holder;
  for (int i = 0; i < n; i++)
    holder.probe.cells[i] = i + 1;
  printf("%g\n", watched[7]);

  Buffers buffers;
  const double *now = buffers.now;
  for (int i = 0; i < n; i++)
    buffers.first[i] = 2 * i;
  printf("%g\n", now[7]);

  tuner.weight[1] = 5;
  for (int i = 0; i < n; i++)
    out[i] = weights[i % 2];
  printf("%g\n", out[7]);
}
