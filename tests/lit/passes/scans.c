// A value that runs through a loop gets a scan between two nests, if each iteration can work out
// its share without it.
// RUN: %looplift report %s --dump=scans | FileCheck %s
#include <math.h>

// The test is made once.
// CHECK-LABEL: {{^}}append:
// CHECK: if {{.*}}xp(x(i)) > 2.0
// CHECK: n_shares(i) = n_own
// CHECK: scan of n_shares
// CHECK-NOT: xp(
// CHECK: if taken_copies(i_1)
// CHECK: out(
int append(int count, const double *x, double *out) {
  int n = 0;
  for (int i = 0; i < count; i++)
    if (exp(x[i]) > 2)
      out[n++] = x[i];
  return n;
}

// CHECK-LABEL: {{^}}in_place:
// CHECK: check independent:
// CHECK: scan of n_shares
// CHECK: x(least(greatest(
int in_place(int count, int n, double *x) {
  for (int i = 0; i < count; i++)
    if (x[i] > 2)
      x[n++] = x[i];
  return n;
}

// CHECK-LABEL: {{^}}with_room:
// CHECK: scan of n_shares
// CHECK: require {{.*}} < room
int with_room(int count, const double *x, int room, int *out) {
  int n = 0;
  for (int i = 0; i < count; i++)
    if (x[i] > 2 && n < room)
      out[n++] = i;
  return n;
}

// CHECK-LABEL: {{^}}ranks:
// CHECK: scan of taken_count_shares within classes
void ranks(int count, const int *kind, int *taken, int *rank) {
  for (int i = 0; i < count; i++)
    rank[i] = taken[kind[i]]++;
}

// The counters would be loaded while the last of each class stores its own.
// CHECK-LABEL: {{^}}ranks_in_a_block:
// CHECK-NOT: scan of
void ranks_in_a_block(int count, const int *kind, int *taken, int *rank) {
  for (int i = 0; i < count; i++) {
    if (i % 3) {
      rank[i] = -1;
      if (kind[i] < 0)
        continue;
    }
    rank[i] = taken[kind[i]]++;
  }
}

// CHECK-LABEL: {{^}}rounds:
// CHECK-NOT: scan of
void rounds(int count, double *x) {
  for (int i = 1; i < count; i++)
    x[i] += x[i - 1];
}

// CHECK-LABEL: {{^}}needs_what_was_kept:
// CHECK-NOT: scan of
int needs_what_was_kept(int count, const int *x, int *out) {
  int n = 1;
  for (int i = 0; i < count; i++)
    if (x[i] > out[n - 1])
      out[n++] = x[i];
  return n;
}

// CHECK-LABEL: {{^}}overtakes:
// CHECK-NOT: scan of
int overtakes(int count, int *x) {
  int n = 0;
  for (int i = 0; i < count; i++)
    if (x[i] > 0) {
      x[n++] = 1;
      x[n++] = 0;
    }
  return n;
}

// CHECK-LABEL: {{^}}reads_ahead:
// CHECK-NOT: scan of
void reads_ahead(int count, int *x, int *y) {
  int sum = 0;
  for (int i = 0; i < count; i++) {
    sum += x[i];
    x[i + 1] = sum & 1;
    y[i] = sum;
  }
}
