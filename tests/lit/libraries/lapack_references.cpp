// A reference to an element stands for the array from there on, though no description says so.
// REQUIRES: lapack
// RUN: %same_output %t g++ %s -llapack -lblas
#include <cstdio>

extern "C" void dpotrf_(const char &triangle, const int &n, double &a, const int &lda, int &info);

static double matrix[64 * 64];

int main() {
  for (int step = 1; step < 4; step++) {
    int info;
    for (int i = 0; i < 64 * 64; i++)
      matrix[i] = i % 65 == 0 ? step * step : 0;
    dpotrf_('U', 64, matrix[0], 64, info);
    std::printf("%g %d\n", matrix[64 * 64 - 1], info);
  }
}
