// Threads along a cell's list get a bound that the launch learns. Others get theirs from the host.
// RUN: %looplift report %s --dump=capacities | FileCheck %s

// CHECK-LABEL: {{^}}lists:
// CHECK: parallel k{{.*}} at most k_room
// CHECK-NEXT: require k_count <= k_room
void lists(int cells, const int *start, const int *list, double *v) {
  for (int c = 0; c < cells; c++)
    for (int k = start[c]; k < start[c + 1]; k++) v[list[k]] *= c;
}

// CHECK-LABEL: {{^}}rows:
// CHECK-NOT: _room
void rows(int cells, const int *count, double **v) {
  for (int c = 0; c < cells; c++)
    for (int k = 0; k < count[c]; k++) v[c][k] *= c;
}
