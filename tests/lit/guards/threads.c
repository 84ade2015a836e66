// OpenMP that stays on the host, and threads that share an array, see current data.
// RUN: %same_output %t gcc -O1 -fopenmp -pthread %s
#include <pthread.h>
#include <stdio.h>

enum { N = 200 };
static double u[N], seen;
static pthread_barrier_t turn;

static void step(int first, int end) {
  for (int i = first; i < end; i++)
    u[i] = u[i] / 2 + i;
}

static void *partner(void *unused) {
  for (int round = 0; round < 20; round++) {
    step(N / 2, N);
    pthread_barrier_wait(&turn);
    u[round] += u[N - 1 - round];
    pthread_barrier_wait(&turn);
  }
  return unused;
}

int main(void) {
  step(0, N);
#pragma omp parallel num_threads(2) default(none) shared(u, seen)
  {
#pragma omp single
    printf("%g %d\n", u[7], __LINE__);
#pragma omp for
    for (int half = 0; half < 2; half++) {
      step(half * N / 2, (half + 1) * N / 2);
#pragma omp atomic
      seen += u[half * N / 2 + 2];
    }
  }
  pthread_t thread;
  pthread_barrier_init(&turn, NULL, 2);
  pthread_create(&thread, NULL, partner, NULL);
  for (int round = 0; round < 20; round++) {
    step(0, N / 2);
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
  }
  pthread_join(thread, NULL);
  printf("%.17g %.17g %.17g\n", seen, u[3], u[N - 1]);
}
