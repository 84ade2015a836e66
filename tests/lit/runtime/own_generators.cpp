// Threads skip ahead in the program's own generators, which end in the host's state.
// RUN: %same_output %t g++ -O0 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>

constexpr int N = 40;
#define CELLS for (int j = 0; j < rows; j++) for (int i = N - 1; i > 0; i -= 2)
static double u[N][N];

static int masked() {
  static unsigned long state = 1;
  state = (state * 1103515245 + 12345) & 0x7fffffff;
  return state >> 8;
}

struct Permuted {
  std::uint64_t state = 42, increment = 109;
  std::uint32_t operator()() {
    const std::uint64_t old = state;
    state = old * 6364136223846793005ULL + increment;
    return (old ^ old >> 18) >> 27;
  }
};

static int prime(int *seed) { return *seed = 16807L * *seed % 2147483647; }

static void draw(int rows, bool more, Permuted &permuted, int *seed, std::minstd_rand &engine,
                 unsigned &own) {
  // CHECK: {{^}}[[@LINE+1]]: 6 on the device, 0 on the host
  CELLS u[j][i] += masked();
  std::printf("%d\n", masked());
  // CHECK: {{^}}[[@LINE+1]]: 6 on the device, 0 on the host
  CELLS {
    for (int k = 0; k < 3; k++) u[j][i] = u[j][i] / 2 + permuted();
    if (more) u[j][i] -= permuted();
    if (i % 3 == 0) continue;
    u[j][i] *= 2;
  }
  std::printf("%u\n", permuted());
  // CHECK: {{^}}[[@LINE+1]]: 5 on the device, 1 on the host
  for (int j = 0; j < rows; j++) {
    const int level = prime(seed);
    for (int i = 0; i < N; i++) u[j][i] += prime(seed) % 7 * (level % 5), u[j][i] += engine();
  }
  std::printf("%d %lu\n", *seed, engine());
  // CHECK: {{^}}[[@LINE+1]]: 6 on the device, 0 on the host
  CELLS u[j][i] += rand_r(&own);
  std::printf("%u %a\n", own, u[0][1]);
  // CHECK: {{^}}[[@LINE+1]]: 6 on the device, 0 on the host
  for (int j = 0; j < rows; j++) {
    unsigned short ofRow = own ^ j;
    for (int i = 0; i < N; i++) u[j][i] += ofRow = ofRow * 25173 + 13849;
    own *= 69069;
  }
}

int main(int argc, char **) {
  Permuted permuted;
  std::minstd_rand engine(3);
  unsigned own = 9;
  int seed = 7;
  for (const int rows : {N, 0, -3, 1, N - argc}) draw(rows, rows % 2, permuted, &seed, engine, own);
  // Its remainders are not those that threads would find.
  seed = -7;
  draw(N, false, permuted, &seed, engine, own);
  double digest = 0;
  for (const auto &row : u)
    for (const double cell : row) digest = digest * 0.999 + cell;
  std::printf("%a\n", digest);
}
