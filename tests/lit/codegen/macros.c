// The text round a site uses no name that a user's macro may have.
// RUN: %same_output %t gcc -fopenmp %s
#include <stdio.h>

#define barrier 1
#define master 2
#define single 3
#define copyprivate 4
#define number 5
#define work 6

static double u[300];

static void fill(double limit) {
  for (int i = 0; i < limit; i++) u[i] = i + number + work;
}

int main(void) {
  fill(299.5);
#pragma omp parallel num_threads(2)
  {
#pragma omp for
    for (int i = 0; i < 300; i++) u[i] *= barrier + master + single + copyprivate;
  }
  printf("%g\n", u[77]);
}
