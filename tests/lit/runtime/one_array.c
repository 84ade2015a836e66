// A nest whose function is given one array twice has a second site, which is planned for that.
// RUN: %same_output %t gcc -O1 %s
// RUN: %looplift report --dump=plan %s | FileCheck %s --implicit-check-not=_v2
// RUN: FileCheck %s --check-prefix=RUNS < %t.json
#include <stdio.h>

enum { N = 64, M = 6 };
static double u[N][M], v[N][M];

// CHECK: site looplift_mix_[[#@LINE+4]]{{$}}
// CHECK: site looplift_mix_[[#@LINE+3]]_v2
// RUNS-DAG: "line": [[#@LINE+2]],{{.*}}"host_runs": 0
static void mix(double (*to)[M], double (*from)[M], int layer, int n) {
  for (int e = 0; e < n; e++)
    for (int j = 0; j < M; j++)
      to[e][j] += from[e][layer] / 2;
}

// With one array, each iteration needs the last.
static void follow(double (*to)[M], double (*from)[M], int n) {
  for (int e = 1; e < n; e++)
    to[e][0] = from[e - 1][0] / 2 + 1;
}

// One loop clears two walls, which store one value where they meet; the other's values differ.
static double square[N][N];

static void walls(int n) {
  // RUNS-DAG: "line": [[#@LINE+1]],{{.*}}"host_runs": 0
  for (int e = 0; e < n; e++)
    square[n - 1][e] = square[e][0] = 3;
  for (int e = 0; e < n; e++)
    square[n - 2][e] = square[e][1] = e;
}

int main(int argc, char **argv) {
  for (int e = 0; e < N; e++)
    for (int j = 0; j < M; j++)
      v[e][j] = e + 3 * j;
  mix(u, v, 2, N);
  mix(u, u, 2, N);
  follow(u, v, N);
  follow(v, v, N);
  walls(N + 1 - argc);
  printf("%a %a %a %a\n", u[9][0], u[9][M - 1], v[N - 1][0], square[N - 1][0] + square[N - 2][1]);
  return 0;
}
