// Characters that the standard library is given need not be text: they may be small numbers, or the
// bytes of others. Without optimisation, a string's memory is freed inside the shared library.
// RUN: %same_output %t g++ -O0 %s
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

static void paint(std::vector<unsigned char> &pixels, int step) {
  for (int i = 0; i < 200; i++)
    pixels[i] = i * step % 7;
}

static void ramp(double *u, double slope) {
  for (int i = 0; i < 64; i++)
    u[i] = i * slope;
}

static int countOf(char base, const std::string &strand) {
  int count = 0;
  for (int i = 0; i < 300; i++)
    count += strand[i] == base;
  return count;
}

int main() {
  std::vector<unsigned char> a(200), b(200);
  paint(a, 2);
  paint(b, 3);
  printf("%ld\n", std::mismatch(a.begin(), a.end(), b.begin()).first - a.begin());

  static double u[64], v[64];
  ramp(u, 0.1);
  const std::string saved((const char *)u, sizeof u);
  printf("%d\n", saved[8 * 9]);
  ramp(u, 0.3);
  ramp(v, 0.7);
  const char *first = (const char *)u;
  const char *second = (const char *)v;
  printf("%d\n", std::equal(first, first + sizeof u, second));

  for (const char base : {'A', 'G', 'T'})
    printf("%d\n", countOf('G', std::string(300, base)));
}
