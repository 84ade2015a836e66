// A loop whose iterations all do the same leaves the threads to the loops within it.
// RUN: %looplift report %s | FileCheck %s --implicit-check-not='over again'

// CHECK-DAG: .c:[[@LINE+5]]:{{.*}}threads over i; sum into 'sum'
double timed(const double *u, int n, int repeats) {
  double sum = 0;
  for (int again = 0; again < repeats; again++) {
    sum = 0;
    for (int i = 0; i < n; i++) sum += u[i];
  }
  return sum;
}

// CHECK-DAG: .c:[[@LINE+3]]:{{.*}}threads over {{.*}}turn
long counted(const int *u, int n, int repeats) {
  long sum = 0;
  for (int turn = 0; turn < repeats; turn++)
    for (int i = 0; i < n; i++) sum += u[i];
  return sum;
}
