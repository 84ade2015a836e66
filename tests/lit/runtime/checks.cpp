// Checks on the device in C++ and OpenMP: exceptions, streams, templates, and a team that meets.
// RUN: %looplift report %s -- -fopenmp | FileCheck %s --check-prefix=REPORT
// RUN: g++ -fopenmp %s -o %t.plain && env OMP_NUM_THREADS=2 %t.plain > %t.expected
// RUN: %looplift build --emulate --audit g++ -fopenmp %s -o %t
// RUN: env OMP_NUM_THREADS=2 LOOPLIFT_STATS=%t.json %t | diff - %t.expected
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
// REPORT-NOT: copy-point
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <vector>

struct Particle {
  double x, v;
  int cell;
};

// CHECK: [[@LINE+2]]: 3 on the device, 1 on the host, wrap-or-exit
static void push(std::vector<Particle> &particles, const std::vector<double> &field) {
  for (Particle &p : particles) {
    p.x += p.v;
    p.v += field.at(p.cell);
  }
}

// CHECK: [[@LINE+3]]: 4 on the device, 0 on the host
static void relax(int n, double *u) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    u[i] = 0.5 * u[i] + i;
    if (!std::isfinite(u[i])) std::exit(3);
  }
}

// CHECK: [[@LINE+5]]: 11 on the device, 1 on the host, wrap-or-exit
static void steps(int n, double *u, double bad) {
#pragma omp parallel
  for (int step = 0; step < 3; ++step) {
#pragma omp for
    for (int i = 0; i < n; ++i) {
      u[i] += 1;
      if (u[i] == bad) std::printf("cell %d\n", i);
    }
#pragma omp single
    std::printf("step %d\n", step);
  }
}

// CHECK: [[@LINE+2]]: 8 on the device, 0 on the host
template <class T> int firstAbove(const std::vector<T> &values, T limit) {
  for (std::size_t i = 0; i < values.size(); ++i)
    if (values[i] > limit) return i;
  return -1;
}

int main() {
  const int n = 100;
  std::vector<double> u(n);
  std::vector<long> counts(n);
  std::vector<Particle> particles(n);
  for (int i = 0; i < n; ++i) particles[i] = {1.0 * i, 0.5, i * 7 % n}, counts[i] = i % 40;
  for (int round = 0; round < 4; ++round) {
    relax(n, u.data());
    steps(n, u.data(), round == 2 ? u[n - 1] + 3 : -1);
    particles[77].cell = round == 2 ? n : 1;
    try {
      push(particles, u);
    } catch (const std::out_of_range &) {
      std::printf("lost: %g %g %g\n", particles[76].v, particles[77].x, particles[78].x);
    }
    std::printf("%d %d %g\n", firstAbove(u, 50.0), firstAbove(counts, 15L * round), particles[9].x);
  }
}
