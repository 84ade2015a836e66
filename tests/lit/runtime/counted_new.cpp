// The runtime never calls the program's operator new, not even through the program's own instance
// of a template that both use.
// RUN: %same_output %t g++ -std=c++20 -O0 %s
// RUN: %same_output %t g++ -O1 -static-libstdc++ %s
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

static long made, ended;

void *operator new(std::size_t size) {
  ++made;
  return static_cast<char *>(std::malloc(size + 16)) + 16;
}
void operator delete(void *block) noexcept {
  ++ended;
  std::free(static_cast<char *>(block) - 16);
}
void operator delete(void *block, std::size_t) noexcept { operator delete(block); }

static double field[100];

int main() {
  std::string log = "a text that is too long for the string itself";
  std::vector<long> steps;
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < 100; i++)
      field[i] = field[i] / 2 + i;
    log.append(log);
    steps.push_back(step);
    std::printf("%g, %ld made, %ld ended\n", field[9], made, ended);
  }
}
