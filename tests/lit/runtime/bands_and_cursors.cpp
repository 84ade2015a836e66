// Bands, pointers that walk up to a limit in memory, and boxes of bounds given to a template.
// RUN: %same_output %t g++ -O0 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
#include <algorithm>
#include <cstdio>

constexpr int N = 60, Reach = 2;
static double band[N * 5], x[N];
static int pixels[N * N], copy[N * N];

void clipped(int n, double (*to)[5]) {
  // CHECK-DAG: {{^}}[[@LINE+1]]: 1 on the device, 0 on the host
  for (int r = 0; r < n; r++)
    for (int c = std::max(0, r - Reach); c <= std::min(n - 1, r + Reach); c++)
      to[r][c - r + Reach] += x[c] - x[r] / 3;
}

void by_columns(int n, int lead, int upper, double *to) {
  // CHECK-DAG: {{^}}[[@LINE+1]]: 1 on the device, 0 on the host
  for (int j = 0; j < n; j++)
    for (int i = j < upper ? 0 : j - upper; i < std::min(n, j + 2); i++)
      to[upper + i - j + j * lead] += x[i] * j;
}

struct Image {
  int width, height, pitch, *cells;
};

void walk(const Image &image, int *to) {
  // CHECK-DAG: {{^}}[[@LINE+1]]: 1 on the device, 0 on the host
  for (int y = 0; y < image.height; y++) {
    int *row = image.cells + y * image.pitch;
    for (int *p = row; p != row + image.width; p++) *p += (p - row) * y + (p > row + 3);
  }
  std::printf("%d\n", image.cells[70]);
  // CHECK-DAG: {{^}}[[@LINE+1]]: 1 on the device, 0 on the host
  for (int y = 0; y < image.height; y++)
    for (int i = 0; i < image.width; i++) *to++ = image.cells[y * image.pitch + i] / 2;
}

struct Box {
  int low[2], high[2];
  Box shrunk() const {
    Box inner;
    for (int d = 0; d < 2; d++) inner.low[d] = low[d] + 1, inner.high[d] = high[d] - 1;
    return inner;
  }
};

template <class Body> void each(const Box &box, Body body) {
  // CHECK-DAG: {{^}}[[@LINE+1]]: 2 on the device, 0 on the host
  for (int j = box.low[1]; j < box.high[1]; j++)
    for (int i = box.low[0]; i < box.high[0]; i++) body(i, j);
}

int main(int argc, char **) {
  for (int i = 0; i < N; i++) x[i] = i * i % 13;
  clipped(N + 1 - argc, reinterpret_cast<double(*)[5]>(band));
  by_columns(N - argc, 5, 2 + argc, band);
  walk({N - 7, N - argc, N, pixels}, copy);
  const Box all{{0, 0}, {N, N - argc}};
  each(all.shrunk(), [&](int i, int j) { copy[j * N + i] += pixels[j * N + i - 1]; });
  each({{0, 1}, {N - argc, N}}, [&](int i, int j) { pixels[j * N + i] ^= copy[j * N + i - N]; });
  double digest = 0;
  for (int i = 0; i < N * N; i++) digest = digest * 0.999 + pixels[i] - copy[i] + band[i % 300];
  std::printf("%a\n", digest);
}
