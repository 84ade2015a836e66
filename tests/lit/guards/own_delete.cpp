// A program may replace operator new and operator delete.
// RUN: %same_output %t g++ -O0 %s
#include <cstdio>
#include <cstdlib>
#include <vector>

void *operator new(std::size_t size) { return std::malloc(size); }
void operator delete(void *block) noexcept { std::free(block); }
void operator delete(void *block, std::size_t) noexcept { std::free(block); }

static void relax(double *u) {
  for (int i = 0; i < 64; i++)
    u[i] = u[i] / 2 + i;
}

int main() {
  for (int start = 0; start < 3; start++) {
    std::vector<double> u(64, start);
    relax(u.data());
    printf("%g\n", u[3]);
  }
}
