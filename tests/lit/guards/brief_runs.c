// Brief runs and searches take a guard on each access, and move only what they touch.
// RUN: %same_output %t gcc -O1 %s
// RUN: FileCheck %s --check-prefix=BYTES < %t.json
// RUN: %same_output %t g++ -O1 %s
// RUN: env LOOPLIFT_OFFLOAD=never %t.lifted | diff - %t.expected
// RUN: env LOOPLIFT_SWITCH_AFTER=2 %t.lifted | diff - %t.expected
// RUN: %looplift translate %s -o %t.out -- && FileCheck %s < %t.out/host/brief_runs.c
// Less than the field, once.
// BYTES: "bytes_to_host": {{[0-9]?[0-9]?[0-9]?[0-9]?[0-9],}} "peak_device_bytes"
#include <stdio.h>

enum { N = 20000 };
static double field[N], table[N], sums[8];
static struct shape { int dimensions; } shape = {3};

static void step(void) {
  for (int i = 0; i < N; i++)
    field[i] = 0.5 * field[i] + i;
}

// CHECK-LABEL: {{^}}static void shift
// CHECK: looplift_way_of_nest(
// CHECK-SAME: LOOPLIFT_LOAD(int,
// CHECK: {{ }}1);
// CHECK-NEXT: if (looplift_way == looplift_ask)
static void shift(const struct shape *shape, double *x, double by) {
  for (int d = 0; d < shape->dimensions; d++)
    x[d] += by;
}

// CHECK-LABEL: {{^}}static void accumulate
// CHECK: looplift_way_of_guard({{.*}}count{{.*}}, 1);
static void accumulate(int count, const double *x) {
  for (int d = 1; d < count; d++)
    sums[d] = 0.5 * sums[d - 1] + x[d];
}

// CHECK-LABEL: {{^}}static int search
// CHECK: looplift_way = looplift_guarded;
static int search(const double *x, double limit) {
  int i;
  double level = 0;
  for (i = 0; i < N; i++) {
    level = 0.5 * level + x[i];
    if (level >= limit) break;
  }
  return i;
}

// CHECK-LABEL: {{^}}static void drift
// CHECK: LOOPLIFT_ALLOW_HOST_ONLY();
// CHECK: if (looplift_is_host_only({{.*}})) {
// CHECK-NEXT: #line
// CHECK-NEXT: for (int p
static void drift(void) {
  for (int p = 0; p < 100; p++)
    shift(&shape, field + 4 * p, 0.25);
}

int main(void) {
  // The program's own count is left alone.
  const int first = __COUNTER__;
  for (int t = 0; t < 4; t++) {
    step();
    drift();
#ifdef LOOPLIFT_GUARDS_H
    // As under `auto`, after many brief runs.
    looplift_least_work = looplift_brief_work;
#endif
    for (int p = 0; p < 3; p++) {
      shift(&shape, field + 3 * p, p);
      accumulate(shape.dimensions, field + p);
      printf("%g %g\n", field[3 * p], sums[2]);
    }
    table[N - 1 - t] = 1;
    printf("%d %d\n", search(field, 20), search(table, 1));
  }
  printf("%d\n", __COUNTER__ - first);
  return 0;
}
