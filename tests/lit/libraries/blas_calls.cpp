// Calls to BLAS as C++ programs write them, and those that must stay on the host.
// REQUIRES: blas
// RUN: %looplift report %s | FileCheck %s --implicit-check-not="runs on the device: 'dswap_'"
// RUN: %looplift report --fp=exact %s | FileCheck %s --check-prefix=EXACT
// RUN: %looplift report --skip=blas_calls.cpp %s | grep -q "call stays on the host: --skip names it"
// RUN: %same_output %t g++ -O1 %s -lblas
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// RUN: env LOOPLIFT_CHECK=1 %t.lifted | diff %t.expected -
// RUN: env LOOPLIFT_PROFILE=1 LOOPLIFT_MEMORY=1K %t.lifted 2>/dev/null | diff %t.expected -
#include <cblas.h>
#include <complex>
#include <cstdio>
#include <vector>

namespace fortran {
extern "C" {
void dgemm_(const char &, const char &, const int &, const int &, const int &, const double &,
            const double *, const int &, const double *, const int &, const double &, double *,
            const int &);
std::complex<double> zdotc_(const int *, const std::complex<double> *, const int *,
                            const std::complex<double> *, const int *);
// A default argument would be lost on the way to a relay.
void dswap_(const int &, double *, const int &, double *, const int & = 1);
}
} // namespace fortran

enum { N = 16 };

template <class Vector> double dot(const Vector &x, const Vector &y) {
  // CHECK-DAG: :[[@LINE+2]]:10: remark: call runs on the device: 'cblas_ddot' through cuBLAS, whose last bits differ from the host's
  // EXACT-DAG: :[[@LINE+1]]:10: remark: call stays on the host: the device would round 'cblas_ddot' differently [exact-arithmetic]
  return cblas_ddot(x.size(), x.data(), 1, y.data(), 1);
}

static void stir(std::vector<double> &a) {
  for (int i = 0; i < N * N; i++)
    a[i] = (long)a[i] % 7 + i % 5;
}

int main() {
  std::vector<double> a(N * N), b(N * N, 1);
  std::vector<std::complex<double>> z(N, {1, 2});
  double local[N] = {};
  const int n = N, one = 1;
  for (int step = 0; step < 3; step++) {
    stir(a);
    // Three blocks of one matrix.
    // STATS: "line": [[@LINE+1]], {{.*}} "device_runs": 3, "host_runs": 0
    fortran::dgemm_('N', 't', 8, 8, 8, 1, &a[8], N, &a[8 * N], N, 1, &a[8 * N + 8], N);
    // The result goes into a vector that the call reads, and one call is another's argument.
    a[3] += cblas_ddot(N, a.data(), 1, b.data(), 1);
    cblas_daxpy(N, dot(a, b), b.data(), 1, local, 1);
    cblas_zdotu_sub(N, z.data(), 1, z.data(), 1, &z[step]);
    std::printf("%g\n", fortran::zdotc_(&n, z.data(), &one, z.data(), &one).real());
    stir(a);
    // STATS: "line": [[@LINE+1]], {{.*}} "device_runs": 0, {{.*}} "overlap"
    cblas_dcopy(N, &a[0], 1, &a[1], 1);
    stir(a);
    // STATS: "line": [[@LINE+1]], {{.*}} "device_runs": 0, {{.*}} "unusual-call"
    cblas_dscal(N, 0, &a[2], 3);
    // STATS: "line": [[@LINE+1]], {{.*}} "device_runs": 0, {{.*}} "unusual-call"
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 4, 4, 0, 1, &b[0], 1, &b[0], 4, 2, &a[0], N);
    // STATS: "line": [[@LINE+1]], {{.*}} "device_runs": 3
    [&] { cblas_dcopy(N, &a[9], 0, &b[N], 2); }();
    stir(a);
    std::printf("%g %g %d\n", dot(a, b), local[3], (int)cblas_idamax(N * N, a.data(), 1));
  }
  fortran::dswap_(N, a.data(), 1, b.data());
  std::printf("%g\n", dot(a, b));
}
// CHECK-DAG: 'dswap_' is unseen code
// CHECK: 1 of 1 nests run on the device, and 11 of 11 calls to BLAS or FFTW
