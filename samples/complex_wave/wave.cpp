// The paraxial wave equation, du/dz = i (laplace(u) + V u), for a beam in a graded fibre, by
// leapfrog. Usage: wave [N [STEPS]]
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <vector>

using Complex = std::complex<double>;
using Plane = std::vector<std::vector<Complex>>;

static double radiusSquared(int i, int j, int n) {
  const double x = double(i) / n - 0.5, y = double(j) / n - 0.5;
  return x * x + y * y;
}

// Turns the plane before `now` into the plane after it.
static void leap(Plane &other, const Plane &now, int n, double dz) {
  const Complex step(0.0, dz);
  for (int i = 1; i < n - 1; ++i)
    for (int j = 1; j < n - 1; ++j) {
      const Complex laplace =
          now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1] - 4.0 * now[i][j];
      other[i][j] += step * (laplace - radiusSquared(i, j, n) * now[i][j]);
    }
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 2048;
  const int steps = argc > 2 ? std::atoi(argv[2]) : 500;
  if (n < 3) {
    std::fprintf(stderr, "usage: %s [N [STEPS]]\n", argv[0]);
    return 2;
  }
  Plane even(n, std::vector<Complex>(n));
  for (int i = 1; i < n - 1; ++i)
    for (int j = 1; j < n - 1; ++j)
      even[i][j] = 1.0 / Complex(1.0, 200.0 * radiusSquared(i, j, n));
  Plane odd = even;

  for (int z = 0; z < steps; ++z) {
    leap(odd, even, n, 0.1);
    leap(even, odd, n, 0.1);
  }
  const Complex centre = even[n / 2][n / 2];
  std::printf("centre %.17g %.17g\n", centre.real(), centre.imag());
}
