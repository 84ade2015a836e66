// A box may reach past its array into free memory, which a constructor later fills without guards.
// RUN: %same_output %t g++ -O1 %s
#include <cstdio>
#include <vector>

static int wet[200];
static double flux[200];

static void gather(const double *depth, int count) {
  for (int i = 0; i < count; i++)
    if (wet[i])
      flux[i] = depth[i];
}

int main() {
  wet[7] = 1;
  const std::vector<double> first(100, 1);
  std::vector<double> *next = new std::vector<double>(100, 2);
  for (int round = 3; round < 6; round++) {
    delete next;
    gather(first.data(), 200);
    next = new std::vector<double>(100, round);
    gather(next->data(), 64);
    printf("%g\n", flux[7]);
  }
}
