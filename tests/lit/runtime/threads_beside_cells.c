// Beside a thread that stores to the walls and the dry cells, nests lose none of its stores, and
// the device holds no second copy of their arrays.
// RUN: %same_output %t gcc -O0 -pthread %s
// RUN: FileCheck %s < %t.json
// RUN: %looplift build --emulate --audit gcc -O0 -pthread %s -o %t.audited
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_EAGER=1 %t.audited | diff - %t.expected
// The three arrays have 98,304 bytes.
// CHECK: "peak_device_bytes": {{([0-9]{5}|1[01][0-9]{4}),}}
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 64, STEPS = 12 };
static double *u, *v, *depth;

static int isWet(int i, int j) { return (i * 7 + j * j) % 5 != 0; }

static void *mark(void *unused) {
  for (int round = 1; round <= 300; round++)
    for (int i = 1; i < N - 1; i++) {
      v[i * N] += round, v[i * N + N - 1] -= round;
      for (int j = 0; j < N; j += 5)
        if (!isWet(i, j)) depth[i * N + j] += rand() % 2;
    }
  return unused;
}

int main(void) {
  u = malloc(N * N * sizeof *u), v = calloc(N * N, sizeof *v), depth = calloc(N * N, sizeof *depth);
  for (int c = 0; c < N * N; c++) u[c] = rand() % 9;
  pthread_t other;
  pthread_create(&other, NULL, mark, NULL);
  for (int step = 0; step < STEPS; step++) {
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++) v[i * N + j] += u[i * N + j - 1] - u[i * N + N + j];
    for (int c = 0; c < N * N; c++) u[c] = 0.5 * u[c] + step;
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        if (isWet(i, j)) depth[i * N + j] += u[i * N + j];
    printf("%a %a\n", v[5 * N + 5], depth[N + 1]);
  }
  pthread_join(other, NULL);
  for (int c = 0; c < N * N; c++) printf("%a %a %a\n", u[c], v[c], depth[c]);
  return 0;
}
