// Conjugate gradients in Eigen's vectors, of an odd length. The library adds in SIMD lanes, and has
// an exp of its own for them: both must keep their bits.
// @flags -I/usr/include/eigen3
#include <Eigen/Core>
#include <cstdio>

int main() {
  const int n = 403;
  Eigen::VectorXd x(n), r(n), p(n), q(n);
  Eigen::ArrayXd place(n), weight(n);
  for (int i = 0; i < n; i++) place[i] = 0.37 * (i % 41) - 7;
  x.setZero();
  q.setZero();
  weight = (-place).abs().max(2.5).sqrt(); // @gpu
  weight += (-0.3 * place).exp();        // @gpu
  r = weight.matrix();
  r[0] = r[n - 1] = 0;
  p = r;

  double before = 0, now = 0, alpha = 0, worst = 0;
  before = r.squaredNorm(); // @gpu
  for (int turn = 0; turn < 6; turn++) {
    q.segment(1, n - 2) = 2.5 * p.segment(1, n - 2) - p.head(n - 2) - p.tail(n - 2); // @gpu
    alpha = before / p.dot(q);                                                       // @gpu
    x += alpha * p;                                                                  // @gpu
    r -= alpha * q;                                                                  // @gpu
    now = r.squaredNorm();                                                           // @gpu
    p = r + now / before * p;                                                        // @gpu
    before = now;
    worst = r.cwiseAbs().maxCoeff(); // @gpu
    std::printf("%a %a %a\n", alpha, now, worst);
  }
  // The operands overlap, so the result depends on the width of the lanes.
  x.segment(1, n - 1) = x.segment(0, n - 1);
  for (int i = 0; i < n; i += 19) std::printf("%a %a\n", x[i], weight[i]);
}
