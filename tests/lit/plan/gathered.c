// One launch stands for threads that each leave an extremum in their own cell, only if the program
// cannot tell which of them has found it.
// RUN: %looplift report %s --dump=plan -- -fopenmp | FileCheck %s --implicit-check-not=kernel
#include <omp.h>

// CHECK: site looplift_merges_all
// CHECK-NEXT: kernel
double merges_all(int n, const double *x) {
  const int team = omp_get_max_threads();
  double least_of[team];
#pragma omp parallel
  {
    double least = 1;
#pragma omp for
    for (int i = 0; i < n; i++)
      if (x[i] < least)
        least = x[i];
    least_of[omp_get_thread_num()] = least;
  }
  for (int t = 1; t < team; t++)
    if (least_of[t] < least_of[0])
      least_of[0] = least_of[t];
  return least_of[0];
}

double merges_some(int n, const double *x) {
  const int team = omp_get_max_threads();
  double least_of[team];
#pragma omp parallel
  {
    double least = 1;
#pragma omp for
    for (int i = 0; i < n; i++)
      if (x[i] < least)
        least = x[i];
    least_of[omp_get_thread_num()] = least;
  }
  for (int t = 1; t < team - 1; t++)
    if (least_of[t] < least_of[0])
      least_of[0] = least_of[t];
  return least_of[0];
}

double seeks_the_greatest(int n, const double *x) {
  const int team = omp_get_max_threads();
  double least_of[team];
#pragma omp parallel
  {
    double least = 1;
#pragma omp for
    for (int i = 0; i < n; i++)
      if (x[i] < least)
        least = x[i];
    least_of[omp_get_thread_num()] = least;
  }
  for (int t = 1; t < team; t++)
    if (least_of[t] > least_of[0])
      least_of[0] = least_of[t];
  return least_of[0];
}

double reads_another(int n, const double *x) {
  const int team = omp_get_max_threads();
  double least_of[team];
#pragma omp parallel
  {
    double least = 1;
#pragma omp for
    for (int i = 0; i < n; i++)
      if (x[i] < least)
        least = x[i];
    least_of[omp_get_thread_num()] = least;
  }
  for (int t = 1; t < team; t++)
    if (least_of[t] < least_of[0])
      least_of[0] = least_of[t];
  return least_of[0] + least_of[1];
}

double deals_in_turn(int n, const double *x) {
  const int team = omp_get_max_threads();
  double least_of[team];
#pragma omp parallel
  {
    double least = 1;
#pragma omp for schedule(static, 4)
    for (int i = 0; i < n; i++)
      if (x[i] < least)
        least = x[i];
    least_of[omp_get_thread_num()] = least;
  }
  for (int t = 1; t < team; t++)
    if (least_of[t] < least_of[0])
      least_of[0] = least_of[t];
  return least_of[0];
}
