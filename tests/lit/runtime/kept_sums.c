// A nest uses an earlier nest's sum where it lies on the device, unless the value steers it.
// RUN: %looplift report %s --dump=plan | FileCheck %s --implicit-check-not='kept on'
// RUN: %looplift report %s --dump=plan --disable=kept-sums | not grep 'kept on'
// RUN: %same_output %t gcc -O1 %s -lm
// RUN: env LOOPLIFT_EAGER=1 %same_output %t gcc -O1 %s -lm
#include <math.h>
#include <stdio.h>

enum { N = 3000 };
static double x[N], p[N], q[N];
static volatile int none = 0;

// CHECK-LABEL: site looplift_descends_{{[0-9]+}}_to_
// CHECK-DAG: kept on the device: pq
// CHECK-DAG: kept on the device: rr
static void descends(int m, int n) {
  double pq = 3, rr, alpha;
  int i;
  for (i = 0; i < m; i++) pq += p[i] * q[i];
  alpha = sqrt(pq) / 7;
  for (i = 0; i < n; i++) x[i] += alpha * p[i];
  rr = 0;
  for (i = 0; i < n; i++) rr += q[i] * q[i];
  for (i = 1; i < n; i++) x[i] /= rr / pq;
  printf("%a %a %a %a\n", pq, rr, alpha, x[n / 2]);
}

// Nothing reads this sum afterwards, so the host does not wait at all.
// RUN: %looplift report %s --dump=kernels | grep -c Unfetched | grep -x 1
// CHECK-LABEL: site looplift_scales_{{[0-9]+}}_to_
// CHECK: kept on the device: sum
static void scales(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += p[i];
  for (int i = 0; i < n; i++) x[i] /= sum;
}

// CHECK-LABEL: site looplift_steers_
static void steers(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += q[i];
  for (int i = 0; i < n; i++) x[i] += p[(int)(i * (sum / (sum + 1)))];
}

static void rounds(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += q[i];
  for (int i = 0; i < n; i++) x[i] += sin(sum);
}

static void greatest(int n) {
  double most = 0;
  for (int i = 0; i < n; i++)
    if (q[i] > most) most = q[i];
  for (int i = 0; i < n; i++) x[i] /= most;
}

int main(void) {
  for (int i = 0; i < N; i++) p[i] = i % 17, q[i] = i % 5;
  descends(N, N);
  descends(none, N);
  scales(N);
  steers(N);
  rounds(N);
  greatest(N);
  printf("%a %a\n", x[1], x[N - 1]);
}
