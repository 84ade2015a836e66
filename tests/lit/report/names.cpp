// Causes are in the user's words, whatever the library and the lowering call things.
// RUN: %looplift report %s -- -O2 | grep remark > %t
// RUN: FileCheck %s < %t
// RUN: not grep -E "_M_|__|\bt[0-9]+\b|>= 0" %t
#include <complex>
#include <vector>
#include <cerrno>

using Row = std::vector<double>;
struct Particle { double x; int to; };

// CHECK-DAG: :[[@LINE+2]]:{{.*}}'u[i]' may be read as 'u[i - 1]' for another value of 'i'
void scan(Row &u) {
  for (std::size_t i = 1; i < u.size(); i++) u[i] += 0.5 * u[i - 1];
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}'z[i]' may be read as 'z[i - 1]'
void turn(int n, std::vector<std::complex<double>> &z) {
  for (int i = 1; i < n; i++) z[i] += z[i - 1];
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}stays on the host: 'all[{{.*}}].to' may be {{.*}} in another iteration
void follow(std::vector<Particle> &all) {
  for (Particle &one : all) all[one.to].to = one.to / 2;
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}'lag' carries {{.*}} launched in each iteration
void rows(std::vector<Row> &u, double lag) {
  for (std::size_t i = 0; i < u.size(); lag = lag * u[i][0], i++)
    for (double &cell : u[i]) cell *= lag;
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}it calls 'errno'
void note(int n, double *u) {
  for (int i = 0; i < n; i++) u[i] += errno;
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}}runs on the device: threads over i{{$}}
void clear(int n, double *u) {
  for (std::size_t i = 0; i < n; i++) u[i] *= 0.5;
}
