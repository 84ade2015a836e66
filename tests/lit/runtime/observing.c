// LOOPLIFT_CHECK, LOOPLIFT_PROFILE and bad settings, in a program whose sites lie within each other.
// RUN: gcc -O2 %s -o %t.plain && %t.plain > %t.expected
// RUN: %looplift build --emulate gcc -O2 %s -o %t
// RUN: env LOOPLIFT_CHECK=1 %t 2>&1 | diff - %t.expected
// RUN: %looplift build --emulate --fp=fast gcc -O2 %s -o %t.reordered
// RUN: env LOOPLIFT_CHECK=1 %t.reordered 2> %t.check | diff - %t.expected
// RUN: FileCheck %s --check-prefix=SCALAR --implicit-check-not=looplift: < %t.check
// RUN: env LOOPLIFT_MEMORY=1K %t | diff - %t.expected
// RUN: env LOOPLIFT_PROFILE=1 %t 2> %t.profile | diff - %t.expected
// RUN: FileCheck %s --check-prefix=PROFILE < %t.profile
// RUN: env LOOPLIFT_DEVICE=3 %t 2> %t.missing | diff - %t.expected
// RUN: FileCheck %s --check-prefix=MISSING < %t.missing
// RUN: not env LOOPLIFT_DEVICE=3 LOOPLIFT_OFFLOAD=require %t 2>&1 | FileCheck %s --check-prefix=REQUIRE
// RUN: not env LOOPLIFT_OFFLOAD=sometimes %t 2>&1 | FileCheck %s --check-prefix=BAD

// MISSING: no GPU is usable (LOOPLIFT_DEVICE is 3
// MISSING-NOT: looplift
// REQUIRE: error: LOOPLIFT_OFFLOAD is require, but no GPU is usable
// BAD: error: LOOPLIFT_OFFLOAD is 'sometimes', but must be auto, require, always or never
#include <stdio.h>

enum { N = 60 };
static double a[N][N], b[N][N];

static double damped(const double *row) {
  double value = 0;
  for (int k = 0; k < N; k++)
    value = 0.5 * value + row[k];
  return value;
}

int main(void) {
  for (int step = 0; step < 3; step++) {
    // PROFILE-DAG: device {{.*}}observing.c:[[@LINE+1]]
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        a[i][j] += i - 0.25 * j + b[j][i];
    for (int i = 0; i < N; i++)
      b[i][step] = damped(a[i]);
    // PROFILE-DAG: copy {{.*}}observing.c:[[@LINE+1]]: b[N - 1][step]
    printf("%.17g\n", b[N - 1][step]);
  }
  double work[4];
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 4; k++)
      work[k] = a[i][k];
    b[i][0] = work[i % 4];
  }
  float absorbed = 1e9f;
  // SCALAR: looplift: rounding matters in the nest at {{.*}}:[[@LINE+1]]: absorbed is {{.*}} on the device, but 1e+09 on the host
  for (int i = 0; i < N; i++)
    for (int j = 0; j < 400 * N; j++)
      absorbed += a[i][j % N] > 1e9 ? 0 : 16;
  return absorbed < 0;
}
