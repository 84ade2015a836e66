// A library's statements move while their targets keep their sizes, and sums keep their lanes' order.
// RUN: %same_output %t g++ -O0 -I%S/Inputs %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
#include <cstdio>
#include <small_arrays>

int main() {
  small::Array<double> from, to;
  from.resize(301);
  for (int i = 0; i < 301; i++)
    from.cells[i] = 1.0 / (1 + i % 37) - 0.11;
  for (int step = 0; step < 6; step++) {
    // The first step allocates, and the fourth only changes the size.
    if (step == 3)
      from.size = 200;
    // CHECK: [[@LINE+1]]: 4 on the device, 2 on the host
    to.scale(from, 0.3 + step);
    double total = 0;
    // CHECK: [[@LINE+1]]: 6 on the device, 0 on the host
    total = to.sum();
    std::printf("%a %ld\n", total, to.size);
  }
}
