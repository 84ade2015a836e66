// One thread's work space stands for all, if only loops that fill it ever look at it.
// RUN: export OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive
// RUN: %same_output %t gcc -O1 -fopenmp %s
// RUN: for after in 1 2 3 4 5 6; do \
// RUN:   env LOOPLIFT_SWITCH_AFTER=$after %t.lifted | diff - %t.expected || exit 1; done
// RUN: %looplift report --dump=plan %s -- -fopenmp > %t.plan
// RUN: FileCheck %s < %t.plan
// RUN: FileCheck %s --check-prefix=MISSED < %t.plan
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { LINES = 48, LENGTH = 20, THREADS = 3 };
static double u[LINES][LENGTH];

#define FILL(row, i)                                                                               \
  for (int j = 0; j < LENGTH; j++)                                                                 \
  row[j] = u[i][j] / 2 + j + i
#define USE(row, i)                                                                                \
  for (int j = 0; j < LENGTH; j++)                                                                 \
  u[i][j] = row[LENGTH - 1 - j]

// CHECK-DAG: site looplift_given_
static void given(double *row) {
#pragma omp for
  for (int i = 0; i < LINES; i++) {
    FILL(row, i);
    USE(row, i);
  }
}

// CHECK-DAG: site looplift_flat_
static void flat(int n) {
  double *work = malloc(THREADS * n * sizeof *work);
#pragma omp parallel for
  for (int i = 0; i < LINES; i++) {
    const int me = omp_get_thread_num();
    double *row = work + me * n;
    FILL(row, i);
    USE(row, i);
  }
  free(work);
}

// CHECK-DAG: site looplift_twice_[[#@LINE+5]]{{$}}
// CHECK-DAG: site looplift_twice_[[#@LINE+9]]{{$}}
static void twice(void) {
  double row[LENGTH];
#pragma omp for
  for (int i = 0; i < LINES; i++) {
    FILL(row, i);
    USE(row, i);
  }
#pragma omp for
  for (int i = 1; i < LINES; i++) {
    FILL(row, i);
    USE(row, i);
  }
}

// The first row is too large for a thread. No proof shows that the second is filled.
// CHECK-DAG: site looplift_large_
// CHECK-DAG: site looplift_shuffled_
static void large(void) {
#pragma omp for
  for (int i = 0; i < LINES; i++) {
    double row[20000];
    FILL(row, i);
    USE(row, i);
  }
}

static void shuffled(const int *order) {
#pragma omp for
  for (int i = 0; i < LINES; i++) {
    double row[200];
    for (int j = 0; j < LENGTH; j++)
      row[order[j]] = u[i][j] + j;
    USE(row, i);
  }
}

// Only a launch can tell whether these fill what they read, and the second may not.
// CHECK-DAG: site looplift_bounded_{{[0-9]+}}_to_
// CHECK-DAG: host line [[#@LINE+4]] [parallel-region]: each thread has its own 'row', and
static void passed(double *row, int filled, int read) {
#pragma omp for
  // The row has a past.
  for (int i = 0; i < LINES; i++) {
    for (int j = 0; j < filled; j++)
      row[j] = u[i][j] + i;
    for (int j = 0; j < read; j++)
      u[i][j] = row[read - 1 - j] / 2;
  }
}

static void bounded(int first, int second) {
  double row[LENGTH];
#pragma omp for
  for (int i = 0; i < LINES; i++) {
    for (int j = 0; j < first; j++)
      row[j] = u[i][j] + i;
    USE(row, i);
  }
#pragma omp for
  for (int i = 0; i < LINES; i++) {
    for (int j = 0; j < second; j++)
      row[j] = u[i][j] / 2;
    USE(row, i);
  }
}

// The row outlives a trip of the outer loop, whose second trip does not fill it.
static void inHead(int length) {
  for (double row[LENGTH]; length >= LENGTH - 3; length -= 3) {
#pragma omp for
    for (int i = 0; i < LINES; i++) {
      for (int j = 0; j < length; j++)
        row[j] = u[i][j] + i;
      USE(row, i);
    }
  }
}

// A thread's share begins in the middle of a line, and finds what the first loop has left.
static void collapsed(void) {
  double row[LENGTH];
#pragma omp for
  for (int i = 0; i < LINES; i++) {
    FILL(row, i);
    USE(row, i);
  }
#pragma omp for collapse(2)
  for (int i = 0; i < LINES - 1; i++)
    for (int j = 0; j < LENGTH; j++) {
      if (j == 0)
        row[0] = i;
      u[i][j] += row[0];
    }
}

static void mirror(double *row, int filled, int read) {
#pragma omp for
  for (int i = 0; i < LINES; i++) {
    for (int j = 0; j < filled; j++)
      row[j] = u[i][j] + i;
    for (int j = 0; j < read; j++)
      u[i][j] = row[read - 1 - j] / 2;
  }
}

// The row lives within a call, which launches all its loops or none.
static void owner(int first, int second) {
  double row[LENGTH];
  mirror(row, first, first);
  mirror(row, second, first);
}

static void peek(const double *row) {
#pragma omp for
  for (int i = 0; i < LINES; i++)
    u[i][2] += row[3];
}

// Its second loop reads what each thread's share of the first has left.
static void leaking(int length) {
  double row[LENGTH];
  mirror(row, length, length);
  peek(row);
}

// CHECK-DAG: site looplift_calling_[[#@LINE+3]]_to_
// MISSED-NOT: site looplift_calling_[[#@LINE+3]]_to_
static void calling(int second) {
  owner(LENGTH, second);
  leaking(second);
}

static void leftOver(void) {
  double row[LENGTH];
#pragma omp for
  // CHECK-DAG: host line [[#@LINE+1]] [parallel-region]: its threads' work space is used on the host
  for (int i = 0; i < LINES; i++) {
    FILL(row, i);
    USE(row, i);
  }
#pragma omp for
  // CHECK-DAG: host line [[#@LINE+1]] [parallel-region]: each thread has its own 'row', and
  for (int i = 0; i < LINES; i++)
    u[i][0] += row[3];
}

static void printed(void) {
  static double rows[THREADS][LENGTH];
#pragma omp parallel
  {
    const int me = omp_get_thread_num();
#pragma omp for
    // CHECK-DAG: host line [[#@LINE+1]] [parallel-region]: 'me' depends on the thread's number
    for (int i = 0; i < LINES; i++) {
      FILL(rows[me], i);
      USE(rows[me], i);
    }
  }
  printf("%g\n", rows[1][4]);
}

static void numbered(void) {
  static double rows[THREADS][LENGTH];
#pragma omp parallel for
  // CHECK-DAG: host line [[#@LINE+1]] [call-with-effects]
  for (int i = 0; i < LINES; i++) {
    const int me = omp_get_thread_num();
    FILL(rows[me], i);
    USE(rows[me], i) + me;
  }
}

static void placed(void) {
  static _Alignas(128) long parts[THREADS][8];
#pragma omp parallel for
  for (int i = 0; i < LINES; i++)
    u[i][0] += (unsigned long)parts[omp_get_thread_num()] & 64;
}

// The thread's number picks a cell here, and not a part.
static void cell(void) {
  double row[LENGTH];
  const int me = omp_get_thread_num();
#pragma omp for
  // CHECK-DAG: host line [[#@LINE+1]] [parallel-region]
  for (int i = 0; i < LINES; i++) {
    FILL(row, i);
    u[i][1] = row[me];
  }
}

// The memory has a second name, which shows what one thread's share of the loop left.
static void renamed(void) {
  double *row, *seen;
  seen = row = calloc(LINES, sizeof *row);
#pragma omp for
  // CHECK-DAG: site looplift_renamed_
  for (int i = 0; i < LINES; i++)
    row[i] = i;
#pragma omp master
  printf("%a\n", seen[LINES - 1]);
  free(row);
}

int main(void) {
  int order[LENGTH];
  for (int j = 0; j < LENGTH; j++)
    order[j] = j * 7 % LENGTH;
  for (int step = 0; step < 2; step++) {
#pragma omp parallel
    {
      double line[LENGTH];
      given(line);
      twice();
      large();
      shuffled(order);
      double kept[LENGTH];
      passed(kept, LENGTH, LENGTH);
      passed(kept, LENGTH - 3, LENGTH);
      bounded(LENGTH, LENGTH - 3 * step);
      calling(LENGTH - 3 * step);
      inHead(LENGTH);
      collapsed();
      leftOver();
      cell();
      renamed();
    }
    flat(LENGTH);
    printed();
    placed();
    numbered();
  }
  for (int i = 0; i < LINES; i += 5)
    printf("%a %a %a\n", u[i][0], u[i][1], u[i][LENGTH - 2]);
  return 0;
}
