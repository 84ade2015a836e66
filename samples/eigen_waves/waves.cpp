// Shallow-water waves in a basin with a shoal, on a staggered grid, in Eigen's array statements.
//   waves [cells a side] [steps]
#include <Eigen/Core>
#include <chrono>
#include <cstdio>
#include <cstdlib>

using Eigen::ArrayXXd;

class Basin {
public:
  explicit Basin(int n)
      : n(n), height(n, n), depth(n, n), u(ArrayXXd::Zero(n + 1, n)), v(ArrayXXd::Zero(n, n + 1)),
        fluxU(u), fluxV(v) {
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) {
        const double x = (i + 0.5) / n, y = (j + 0.5) / n;
        height(i, j) = 0.05 / (1 + 400 * ((x - 0.3) * (x - 0.3) + (y - 0.4) * (y - 0.4)));
        depth(i, j) = 1 - 0.7 / (1 + 60 * ((x - 0.7) * (x - 0.7) + (y - 0.6) * (y - 0.6)));
      }
  }

  void step() {
    const int m = n - 1;
    u.middleRows(1, m) -= push * (height.bottomRows(m) - height.topRows(m));
    v.middleCols(1, m) -= push * (height.rightCols(m) - height.leftCols(m));
    u -= drag * u * u.abs();
    v -= drag * v * v.abs();
    fluxU.middleRows(1, m) = 0.5 * u.middleRows(1, m) * (depth.topRows(m) + depth.bottomRows(m));
    fluxV.middleCols(1, m) = 0.5 * v.middleCols(1, m) * (depth.leftCols(m) + depth.rightCols(m));
    height -= courant * (fluxU.bottomRows(n) - fluxU.topRows(n) + fluxV.rightCols(n) -
                         fluxV.leftCols(n));
  }

  void print(int step) const {
    std::printf("%6d  volume %.17g  crest %.17g  gauge %.17g\n", step, height.sum(),
                height.maxCoeff(), height(n / 3, n / 3));
  }

private:
  static constexpr double courant = 0.15, push = 9.81 * courant, drag = 0.002;
  int n;
  ArrayXXd height, depth, u, v, fluxU, fluxV;
};

int main(int argc, char **argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 2048;
  const int steps = argc > 2 ? std::atoi(argv[2]) : 2000;
  const auto start = std::chrono::steady_clock::now();
  Basin basin(n);
  for (int step = 1; step <= steps; step++) {
    basin.step();
    if (step % 100 == 0 || step == steps)
      basin.print(step);
  }
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  std::fprintf(stderr, "%.3f s\n", time.count());
}
