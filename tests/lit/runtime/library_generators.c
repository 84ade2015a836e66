// Sites take the C library's numbers in order, once, and leave its state as the host would.
// RUN: %same_output %t gcc -O0 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
// RUN: %looplift build --emulate --audit gcc -O0 %s -o %t.audited
// RUN: env LOOPLIFT_EAGER=1 %t.audited | diff - %t.expected
// RUN: env LOOPLIFT_CHECK=1 %t.audited | diff - %t.expected
#include <stdio.h>
#include <stdlib.h>

enum { N = 48 };
static double u[N * N], v[N * N], table[7] = {3, 1, 4, 1, 5, 9, 2};

static double unit(void) { return rand() / (double)RAND_MAX; }

static void stir(int rows, int noisy, double *to, const double *from) {
  // CHECK: {{^}}[[@LINE+1]]: 15 on the device, 6 on the host, other-generator
  for (int j = 0; j < rows; j++) {
    const double level = table[random() % 7];
    for (int i = 1; i < N; i++) {
      to[j * N + i] = from[j * N + i - 1] / 2 + level * (unit() - unit() * 3);
      if (noisy) to[j * N + i] += rand() % 5;
    }
  }
  printf("%d\n", rand());
}

static void shake(int n) {
  // CHECK: {{^}}[[@LINE+1]]: 3 on the device, 1 on the host, other-generator
  for (int i = 0; i < n; i++) {
    u[i] += drand48();
    v[i] += lrand48() % 1000;
    v[i] += mrand48() % 1000;
  }
  printf("%a\n", drand48());
}

static void darts(int n) {
  int hits = 0;
  // CHECK: {{^}}[[@LINE+1]]: 1 on the device, 0 on the host
  for (int i = 0; i < n; i++) {
    const double x = unit(), y = unit();
    hits += x * x + y * y < 1;
  }
  printf("%d %d\n", hits, rand());
}

static void walk(int n, double wall) {
  // CHECK: {{^}}[[@LINE+1]]: 1 on the device, 2 on the host
  for (int i = 0; i < n; i++) {
    const double step = unit() + drand48();
    if (step > wall) {
      printf("%d %d %a\n", i, rand(), drand48());
      return;
    }
    u[i] += step;
  }
}

int main(int argc, char **argv) {
  static char states[5][256];
  // A launch that is rolled back has drawn nothing.
  walk(N * N, 2), walk(N, 1.9), walk(N * N, 1.9);
  for (int kind = 4; kind >= 0; kind--) {
    stir(N, kind % 2, u, v);
    stir(0, 1, v, u);
    stir(N - argc, 1, v, u);
    // The arrays overlap, so the site declines.
    stir(N - 1, 0, u + 2, u);
    initstate(kind, states[kind], kind ? 16 << kind : 8);
    if (kind == 1) darts(70000);
  }
  stir(N, 1, u, v);

  shake(N * N);
  srand48(5);
  shake(0), shake(N + argc);
  lcong48((unsigned short[]){1, 2, 3, 5, 0, 0, 7});
  shake(N * N);
  double digest = 0;
  for (int i = 0; i < N * N; i++) digest = digest * 0.999 + u[i] - v[i];
  printf("%a\n", digest);
}
