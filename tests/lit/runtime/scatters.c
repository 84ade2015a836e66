// An ordered scatter sorts once while its cells stay the same, and runs in slices where memory is short.
// RUN: %looplift report %s | FileCheck %s --check-prefix=REPORT
// RUN: %same_output %t gcc -O1 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_MEMORY=200K LOOPLIFT_STATS=%t.small.json %t.lifted | diff - %t.expected
// RUN: python3 %S/Inputs/runs.py %t.small.json | FileCheck %s
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_EAGER=1 %t.lifted | diff - %t.expected
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_STATS=%t.mesh.json %t.lifted mesh
// RUN: FileCheck %s --check-prefix=ONCE < %t.mesh.json
// ONCE: "sorts": 1,
#include <stdio.h>

enum { NODES = 300, EDGES = 2000 };
struct node { double level, inflow; float load; int visits; };
static struct node nodes[NODES];
static int ends[EDGES][2];
static double line[NODES + 3], sheet[40][NODES], work;
static float coarse[NODES];

// CHECK: [[@LINE+2]]: 12 on the device, 0 on the host
static void assemble(double *into, double *shifted, double scale) {
  for (int e = EDGES - 1; e >= 0; e--)
    for (int side = 0; side < 2; side++) {
      into[ends[e][side]] += scale / (1 + e);
      if (e % 3) shifted[ends[e][1 - side]] -= 1e3 / (7 + e % 11);
    }
}

// Each member has its own type, and a sum keeps its order across the slices.
// REPORT-DAG: :[[@LINE+3]]:{{.*}}ordered scatter into 'nodes'
// CHECK: [[@LINE+2]]: 6 on the device, 0 on the host
static void exchange(void) {
  for (int e = 0; e < EDGES; e++) {
    const double flow = (nodes[ends[e][0]].level - nodes[ends[e][1]].level) / 3;
    nodes[ends[e][1]].inflow += flow;
    nodes[ends[e][0]].load += (float)flow;
    nodes[ends[e][0]].visits++;
    coarse[ends[e][1] / 8] += flow;
    work += flow * flow;
  }
}

// CHECK: [[@LINE+2]]: 0 on the device, 6 on the host
static void spread(void) {
  for (int e = 0; e < EDGES; e++) nodes[ends[e][1]].level += nodes[ends[e][0]].level / 64;
}

// The threads of a warp go down a column, against the source's order.
// CHECK: [[@LINE+2]]: 6 on the device, 0 on the host
static void project(void) {
  for (int column = 0; column < NODES; column++)
    for (int row = 0; row < 40; row++) line[(column * row) % 7] += sheet[row][column];
}

// Integers are added at once, also beside a sum that has one term for each thread.
static double tally(void) {
  double total = 0;
  for (int e = 0; e < EDGES; e++) nodes[ends[e][1]].visits++, total += 1.0 / (1 + e);
  return total;
}

int main(int count, char **words) {
  for (int e = 0; e < EDGES; e++) ends[e][0] = e * e % NODES, ends[e][1] = (e * 31 + 5) % NODES;
  for (int n = 0; n < NODES; n++) {
    nodes[n].level = 1.0 / (1 + n % 17);
    for (int row = 0; row < 40; row++) sheet[row][n] = 1e3 / (1 + row * n);
  }
  for (int step = 0; step < 6; step++) {
    assemble(line, line + 3, 0.1 * step);
    assemble(line, line + 3, 1.7);
    if (count > 1) continue;
    exchange();
    spread();
    project();
    work += tally();
    if (step % 2) ends[step][0] = 17;
  }
  for (int n = 0; n < NODES; n++)
    printf("%a %a %a %d %a\n", line[n], nodes[n].inflow, nodes[n].load, nodes[n].visits, coarse[n]);
  printf("%a\n", work);
}
