// The guards compile without rvalue references, and keep their order without C++17's rules.
// RUN: %same_output %t g++ -std=c++98 -O1 %s
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

struct Solver {
  static const int n = 40;
  std::vector<float> u, history;
  unsigned steps : 8;

  Solver() : u(n, 1.0f), steps(0) {}

  float step() {
    for (int i = 0; i < n; i++)
      u[i] = 0.5f * u[i] + i;
    ++steps;
    return 2.0f;
  }
};

static std::vector<float> doubled(std::vector<float> values) {
  values[0] *= 2;
  return values;
}

int main(int argc, char **) {
  Solver solver;
  const int rows = argc + 1;
  float plane[rows][rows];
  solver.u[1] = solver.step();
  solver.history.push_back(solver.step());
  std::copy(solver.u.begin(), solver.u.begin() + 4, solver.u.begin() + 20);
  solver.step();
  solver.history = doubled(solver.u);
  solver.step();
  std::memcpy(plane, &solver.u[8], sizeof plane);
  std::fill_n(&solver.u[30], +Solver::n - 35, 1.0f);
  solver.step();
  std::printf("%g %g %g %g %g\n", solver.u[1], solver.u[21], solver.u[31], solver.history[0], plane[1][1]);
}
