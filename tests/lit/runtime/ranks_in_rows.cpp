// A scan keeps its cells in one row, also where each thread has several of them.
// RUN: %same_output %t g++ -O1 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
#include <cstdio>
#include <vector>

static std::vector<int> ends;

// CHECK: [[@LINE+2]]: 1 on the device, 0 on the host
static void invert(int cells, const int *start, int *seen, int *corners) {
  for (int c = 0; c < cells; ++c)
    for (int side = 0; side < 8; ++side) {
      const int node = ends[8 * c + side];
      corners[start[node] + seen[node]++] = 8 * c + side;
    }
}

int main() {
  const int cells = 100, nodes = 61;
  int *seen = new int[nodes](), *start = new int[nodes + 1](), *corners = new int[8 * cells]();
  for (int k = 0; k < 8 * cells; k++) ends.push_back(k * k % nodes), start[ends[k] + 1]++;
  for (int n = 0; n < nodes; n++) start[n + 1] += start[n];
  invert(cells, start, seen, corners);
  for (int k = 0; k < 8 * cells; k++) std::printf("%d %d\n", corners[k], seen[k % nodes]);
}
