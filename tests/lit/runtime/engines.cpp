// Engines and distributions of <random> give the host's numbers.
// RUN: %same_output %t g++ -O0 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>

int main(int count, char **) {
  std::vector<double> u(64);
  const auto show = [&] { std::printf("%a %a\n", u[1], u[63]); };
  // CHECK: [[@LINE+1]]: 1 on the device
  for (int path = 0; path < 64; path++) {
    std::mt19937_64 engine(path);
    std::exponential_distribution<double> wait(2);
    std::bernoulli_distribution heads(0.4);
    for (int k = 0; k < 400; k++)
      u[path] += heads(engine) ? wait(engine) : 0;
  }
  show();
  // CHECK: [[@LINE+1]]: 1 on the device
  for (int path = 0; path < 64; path++) {
    std::default_random_engine engine(path + 1);
    std::uniform_int_distribution<int> die(1, 5 + count);
    std::normal_distribution<float> noise;
    u[path] = die(engine);
    u[path] += noise(engine);
  }
  show();
  // CHECK: [[@LINE+1]]: 1 on the device
  for (int path = 0; path < 64; path++) {
    std::ranlux24_base engine(path + 1);
    u[path] = std::uniform_real_distribution<float>(0, 3)(engine);
  }
  show();
  std::minstd_rand shared(7);
  std::uniform_real_distribution<double> step(-1, 1);
  // CHECK: [[@LINE+1]]: 1 on the device
  std::generate(u.begin(), u.end(), [&] { return step(shared); });
  show();
  std::printf("%lu\n", shared());
}
