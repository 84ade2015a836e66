#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <vector>

using Curve = std::function<double(double)>;

struct Ramp {
  double slope;
  double operator()(double x) const { return slope * x; }
};

static double cube(double x) { return x * x * x; }

static double mean(Curve curve, double from) {
  double sum = 0;
  for (int k = 0; k < 4; k++)
    sum += curve(from + k);
  return curve ? sum / 4 : 0;
}

static void bend(const Curve &curve, std::vector<double> &u) {
  std::transform(u.begin(), u.end(), u.begin(), curve);
}

int main(int count, char **) {
  std::vector<double> u(100), weights{1, 2, 3};
  for (int i = 0; i < 100; i++)
    u[i] = mean([&](double x) { return x * i; }, 0.5) + mean(cube, i) / 1e6;
  double gain = 1.5, shift = 0.25;
  const int which = count;
  int calls = 0;
  const Curve ramp = Ramp{0.125};
  const Curve curves[] = {
      ramp,
      cube,
      [=](double x) { return shift - x * gain + which; },
      [&](double x) { return gain * x + shift * weights[which]; },
      [first = u.data()](double x) { return first != nullptr ? x + 1 : x; },
      [weights](double x) { return x * weights[2]; },
      [&ramp](double x) { return ramp(x) + 1; },
      [calls](double x) mutable { return x + calls++; }, // It has state, and so stays on the host.
  };
  for (const Curve &curve : curves) {
    gain += 1;
    bend(curve, u);
    std::printf("%a %a\n", u[1], u[99]);
  }
  try {
    bend(nullptr, u);
  } catch (const std::bad_function_call &) {
    std::puts("empty");
  }
}
