// Batches get a thread for each lane and give the host's bytes, and those whose lanes meet do not.
// RUN: %looplift report %s -- -fopenmp | FileCheck %s
// RUN: %same_output %t g++ -O0 -fopenmp %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s --check-prefix=RUNS
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

constexpr int W = 32, N = 40 * W, Sources = 5;
#define LANES for (int l = 0; l < W; l++)
#define BATCHES for (int b = 0; b < N / W; b++)
#define SOURCES for (int s = 0; s < Sources; s++)
static float place[N], source[Sources], out[N], kept[2][W];

// CHECK-DAG: lanes.cpp:[[@LINE+3]]:{{.*}}threads over l, b; sum into 'sum'; one thread for each lane
// RUNS-DAG: {{^}}[[@LINE+2]]: 1 on the device, 0 on the host
void plain(float sum) {
  BATCHES {
    float x[2][W], total[W] = {0}, more[W];
    std::memset(more, 0, sizeof more);
    LANES x[0][l] = place[b * W + l], x[1][l] = l;
    float weight = 1;
    SOURCES {
      weight *= source[s];
      if (weight > 2)
        LANES total[l] += x[0][l] / weight, more[l] += x[1][l];
    }
    LANES sum += out[b * W + l] = total[l] - more[l];
  }
  std::printf("%a\n", sum);
}

// CHECK-DAG: lanes.cpp:[[@LINE+3]]:{{.*}}one thread for each lane
// RUNS-DAG: {{^}}[[@LINE+2]]: 1 on the device, 0 on the host
void short_last_batch(int n, int axes) {
  for (int first = 0; first < n; first += W) {
    const int end = std::min(first + W, n);
    float x[3][W] = {}, y[W][3];
    for (int a = 0; a < axes; a++)
      for (int i = first; i < end; i++) y[i - first][a] = place[i] + a;
    SOURCES for (int a = 0; a < axes; a++)
      for (int i = first; i < end; i++) x[a][i - first] += y[i - first][a] * source[s];
    for (int i = first; i < end; i++) out[i] = x[0][i - first] - x[2][i - first];
  }
}

// CHECK-DAG: lanes.cpp:[[@LINE+3]]:{{.*}}one thread for each lane
// RUNS-DAG: {{^}}[[@LINE+2]]: 1 on the device, 0 on the host
void counted_in_size_t(std::size_t n) {
  for (std::size_t first = 0; first < n; first += W) {
    const std::size_t count = std::min<std::size_t>(W, n - first);
    std::array<float, W> v;
    for (std::size_t l = 0; l < count; l++) v[l] = place[first + l];
    SOURCES for (std::size_t l = 0; l < count; l++) v[l] = v[l] / 3 + source[s];
    for (std::size_t l = 0; l < count; l++) out[first + l] = v[l];
  }
}

// CHECK-DAG: lanes.cpp:[[@LINE+3]]:{{.*}}one thread for each lane of a batch; private 'kept'
// RUNS-DAG: {{^}}[[@LINE+2]]: 2 on the device, 0 on the host
void in_static_array(int width) {
  BATCHES {
    for (int l = 0; l < width; l++) kept[0][l] = place[b * W + l], kept[1][l] = 0;
    SOURCES for (int l = 0; l < width; l++) kept[1][l] += kept[0][l] * source[s];
    for (int l = 0; l < width; l++) out[b * W + l] = kept[1][l];
  }
  std::printf("%a %a\n", kept[0][3], kept[1][W - 1]);
}

// CHECK-DAG: lanes.cpp:[[@LINE+4]]:{{.*}}one thread for each lane of a batch; private 'x'
// RUNS-DAG: {{^}}[[@LINE+3]]: 1 on the device, 0 on the host
void in_a_team() {
#pragma omp parallel for
  BATCHES {
    float x[8][W];
    for (int k = 0; k < 8; k++) LANES x[k][l] = place[b * W + l] * k;
    SOURCES LANES x[1][l] += x[s + 2][l] * source[s];
    LANES out[b * W + l] = x[1][l];
  }
}

// CHECK-DAG: lanes.cpp:[[@LINE+2]]:{{.*}}threads over b{{$}}
void neighbours() {
  BATCHES {
    float x[W];
    LANES x[l] = place[b * W + l];
    SOURCES LANES x[l] += x[(l + 1) % W] * source[s];
    LANES out[b * W + l] = x[l];
  }
}

// CHECK-DAG: lanes.cpp:[[@LINE+2]]:{{.*}}threads over b{{$}}
void common_total() {
  BATCHES {
    float x[W], total = 0;
    LANES x[l] = place[b * W + l];
    SOURCES LANES total += x[l] * source[s];
    LANES out[b * W + l] = x[l] / total;
  }
}

// CHECK-DAG: lanes.cpp:[[@LINE+2]]:{{.*}}sum into 'sum'{{$}}
void sum_in_another_order(float sum) {
  BATCHES {
    float x[W];
    LANES x[l] = place[b * W + l];
    SOURCES LANES sum += x[l] * source[s];
  }
  std::printf("%a\n", sum);
}

static void show() {
  double digest = 0;
  for (float cell : out) digest = digest * 0.99 + cell;
  std::printf("%a\n", digest);
}

int main(int argc, char **) {
  for (int i = 0; i < N; i++) place[i] = i % 97 / 7.f;
  SOURCES source[s] = 1.3f + s;
  plain(0.1f), show();
  short_last_batch(N - 6 - argc, 1 + argc), show();
  counted_in_size_t(N - 9 - argc), show();
  in_static_array(W + 1 - argc), show();
  in_static_array(W - argc), show();
  in_a_team(), show();
  neighbours(), show();
  common_total(), show();
  sum_in_another_order(0.1f);
}
