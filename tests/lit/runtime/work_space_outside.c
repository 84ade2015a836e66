// Unseen code may read by name what each thread has left in its row.
// RUN: export OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive
// RUN: gcc -c -DOUTSIDE %s -o %t.outside.o
// RUN: %same_output %t gcc -O1 -fopenmp %s %t.outside.o
#include <stdio.h>

enum { LINES = 48, LENGTH = 20, THREADS = 3 };
extern int rows[THREADS][LENGTH];
void show(void);

#ifdef OUTSIDE
void show(void) { printf("%d %d\n", rows[0][1], rows[1][1]); }
#else
#include <omp.h>

int rows[THREADS][LENGTH];
static int u[LINES][LENGTH];

int main(void) {
#pragma omp parallel for
  for (int i = 0; i < LINES; i++) {
    int *row = rows[omp_get_thread_num()];
    for (int j = 0; j < LENGTH; j++)
      row[j] = u[i][j] + i + j;
    for (int j = 0; j < LENGTH; j++)
      u[i][j] = row[LENGTH - 1 - j];
  }
  show();
#pragma omp parallel for
  for (int i = 0; i < LINES; i++)
    for (int j = 0; j < LENGTH; j++)
      u[i][j] += i * j;
  printf("%d\n", u[9][9]);
  return 0;
}
#endif
