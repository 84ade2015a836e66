// The members between a table's pointers may be written, and a changed pointer is still seen.
// RUN: %same_output %t gcc %s
// RUN: FileCheck %s < %t.json
// CHECK: "line": 19, "end_line": 20, "device_runs": 6, "host_runs": 0
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 700, N = 8 };
struct line {
  double *cells, weight, age;
};

int main(void) {
  struct line *lines = calloc(ROWS, sizeof *lines);
  double *spare = calloc(N, sizeof *spare);
  for (int i = 0; i < ROWS; i++) lines[i].cells = calloc(N, sizeof(double));
  for (int step = 0; step < 6; step++) {
    printf("%g %g\n", lines[step].cells[1], spare[2]);
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < N; j++) lines[i].cells[j] += i + j * step;
    for (int i = 0; i < ROWS; i++) lines[i].weight = rand() % 5, lines[i].age = rand() % 3;
    double *taken = lines[step + 1].cells;
    lines[step + 1].cells = spare, spare = taken;
  }
  for (int i = 0; i < ROWS; i++) printf("%g %g\n", lines[i].cells[i % N], lines[i].weight);
}
