// OpenMP code moves to the device only if its result does not depend on the number of threads.
// RUN: env OMP_NUM_THREADS=3 %same_output %t g++ -O1 -fopenmp %s
// RUN: %looplift report --dump=lowered %s -- -fopenmp | FileCheck %s
#include <math.h>
#include <stdio.h>

constexpr int n = 300;
static int a[n], b[n];
static thread_local int offset;

static int larger(int x, int y) { return x > y ? x : y; }
static void add(long &total, int x) { total += x; }

struct Span {
  int low, high;
};
#pragma omp declare reduction(widen:Span : omp_out.low += omp_in.low, omp_out.high += omp_in.high)
#pragma omp declare reduction(again:int : omp_out += omp_in) initializer(omp_priv = omp_orig)

// CHECK: {{ |^}}reductions:{{[0-9]+$}}
static void reductions() {
  long sum = 5;
  int top = 7, found = 5, all = 1, mask = 8, counts[4] = {};
  double low = 9;
  Span span{1, 2};
#pragma omp parallel for reduction(+ : sum, counts) reduction(max : top) reduction(min : low)      \
    reduction(|| : found) reduction(&& : all) reduction(| : mask) reduction(widen : span)
  for (int i = 0; i < n; i++) {
    add(sum, a[i]);
    top = larger(top, a[i]);
    if (a[i] > 3 && a[i] * 0.5 < low)
      low = a[i] * 0.5;
    if (a[i] > 1000)
      found = 1;
    all = all && a[i] >= 0;
    if (a[i] == 5)
      mask = 1;
    counts[i % 4]++;
    span.high += a[i];
  }
  printf("%ld %d %g %d %d %d %d %d\n", sum, top, low, found, all, mask, counts[1], span.high);
}

// CHECK: {{ |^}}merges:{{[0-9]+$}}
static void merges(double &area) {
  int top = 0, found = 0;
#pragma omp parallel
  {
    double part = 0;
    int most = -1, seen = 0;
#pragma omp for nowait
    for (int i = 0; i < n; i++) {
      part += a[i];
      most = larger(a[i], most);
      if (a[i] == 5)
        seen = 1;
    }
#pragma omp critical
    {
      area += part * 0.5;
      if (most > top)
        top = most;
      if (seen)
        found = 3;
    }
  }
  printf("%g %d %d\n", area, top, found);
}

// CHECK: {{ |^}}counter:{{[0-9]+$}}
static void counter() {
  int i = -1;
#pragma omp parallel loop
  for (i = 0; i < n; i++)
    b[i] = i;
  printf("%d\n", i);
}

// CHECK: {{ |^}}running:{{.*}} carries its own 'sum'
static void running() {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    b[i] = sum += a[i];
}

// CHECK: {{ |^}}otherOperator:{{.*}} 'top' depends on the number of threads
static void otherOperator() {
  int top = 0;
#pragma omp parallel for reduction(+ : top)
  for (int i = 0; i < n; i++)
    top = larger(top, a[i]);
  printf("%d\n", top);
}

// CHECK: {{ |^}}startsAgain:{{.*}} [parallel-region]
static void startsAgain() {
  int sum = 1;
#pragma omp parallel for reduction(again : sum)
  for (int i = 0; i < n; i++)
    sum += a[i];
  printf("%d\n", sum);
}

// CHECK: {{ |^}}counting:{{.*}} carries its own 'next'
static void counting() {
  int next = 0;
#pragma omp parallel for firstprivate(next)
  for (int i = 0; i < n; i++)
    b[i] = next++;
}

// CHECK: {{ |^}}headStart:{{.*}} [parallel-region]
static void headStart() {
  int total = 0;
#pragma omp parallel
  {
    int part = 1;
#pragma omp for
    for (int i = 0; i < n; i++)
      part += a[i];
#pragma omp atomic
    total += part;
  }
  printf("%d\n", total);
}

// CHECK: {{ |^}}leftOver:{{.*}} 'most' holds what one thread's share of a loop left there
static void leftOver() {
#pragma omp parallel
  {
    int most = 0;
#pragma omp for
    for (int i = 0; i < n; i++)
      most = larger(most, i);
#pragma omp for
    for (int i = 0; i < n; i++)
      b[i] = most;
  }
}

// CHECK: {{ |^}}lastKind:{{.*}} 'kinds' depends on the number of threads
static void lastKind() {
  int kinds = 0;
#pragma omp parallel reduction(| : kinds)
  {
#pragma omp for
    for (int i = 0; i < n; i++)
      if (i < n / 3)
        kinds = 1;
      else
        kinds = 2;
  }
  printf("%d\n", kinds);
}

// The master launches the first loop for the whole team, but its own count is not the others'.
// CHECK: {{ |^}}lent:[[@LINE+8]]{{$}}
// CHECK: {{ |^}}lent:[[@LINE+10]] refused{{.*}} [parallel-region]
static void lent() {
#pragma omp parallel
  {
    int next = 0;
    for (int step = 0; step < 2; step++) {
#pragma omp for
      for (int i = 0; i < n; i++)
        a[i] += step;
#pragma omp for
      for (int i = 0; i < n; i++)
        b[i] = a[i] + next++;
#pragma omp single
      printf("%d\n", b[n - 1]);
    }
  }
}

// CHECK: {{ |^}}perThread:{{.*}} each thread has its own 'offset'
static void perThread() {
  offset = 4;
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    b[i] = offset;
}

int main() {
  for (int i = 0; i < n; i++)
    a[i] = i * 37 % 101;
  double area = 1;
  merges(area);
  void (*const others[])() = {reductions, counter,   running,  otherOperator, startsAgain,
                              counting,   headStart, leftOver, lastKind, lent, perThread};
  for (const auto each : others) {
    each();
    printf("%d %d\n", b[0], b[n - 1]);
  }
}
