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

// CHECK-LABEL: {{^}}pairs:
// CHECK: require additions <= additions_room
void pairs(int cells, const int *head, const int *next, const double *x, double *f) {
  for (int c = 0; c < cells; c++)
    for (int i = head[c]; i >= 0; i = next[i])
      for (int j = next[i]; j >= 0; j = next[j]) f[i] += x[j], f[j] -= x[i];
}

// CHECK-LABEL: {{^}}corners:
// CHECK-NOT: _room
void corners(int cells, const int *node, const double *x, double *f) {
  for (int c = 0; c < cells; c++)
    for (int k = 0; k < 8; k++) f[node[8 * c + k]] += x[c];
}
