// The program's operator new works only once its pool has been constructed, and calls unseen code.
// The runtime must not use it earlier, nor be entered again from within it. A global may be named
// like a function that the runtime hooks.
// RUN: %same_output %t g++ -O1 %s
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

double signal[100];

static struct Pool {
  long page = sysconf(_SC_PAGESIZE);
} pool;

void *operator new(std::size_t size) {
  if (pool.page == 0 || getppid() < 0)
    std::abort();
  return std::malloc(size);
}
void operator delete(void *block) noexcept { std::free(block); }
void operator delete(void *block, std::size_t) noexcept { std::free(block); }

int main() {
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < 100; i++)
      signal[i] = signal[i] / 2 + i;
    std::printf("%g\n", signal[9]);
  }
}
