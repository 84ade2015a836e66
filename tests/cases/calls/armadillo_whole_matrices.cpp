// A reaction-diffusion solver in Armadillo's matrices and views. The library unrolls its loops by
// two, and has a copy of each for aligned memory.
// @flags -DARMA_DONT_USE_WRAPPER
// @copies 120000

// Traffic in bytes: three matrices of 37*35*8, up once and down once, are 62160.
#include <armadillo>
#include <cstdio>

int main() {
  const int n = 37, m = 35;
  arma::mat u(n, m), w(n, m), curve(n, m, arma::fill::zeros);
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      u(i, j) = ((i * 7 + j * 3) % 11) * 0.1 - 0.5;
      w(i, j) = 0.1;
    }

  for (int step = 0; step < 20; step++) {
    curve.submat(1, 1, n - 2, m - 2) = u.submat(0, 1, n - 3, m - 2) + u.submat(2, 1, n - 1, m - 2) - // @gpu
                                       2 * u.submat(1, 1, n - 2, m - 2);
    u += 0.05 * (curve + u - u % u % u - w); // @gpu
    w = w + 0.005 * (u - w);                 // @gpu
  }
  for (int i = 0; i < n; i += 4) std::printf("%.17g %.17g\n", u(i, 17), w(i, 3));
}
