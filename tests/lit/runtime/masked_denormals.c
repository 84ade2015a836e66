// A compiler may make a branch of a factor that is 0 or 1, and so copy a denormal that a
// multiplication would flush.
// RUN: %same_output %t gcc -O2 %s
#include <stdio.h>
#include <xmmintrin.h>

enum { N = 4096 };
static double tiny[N], kept[N], scaled[N];

int main(int count, char **words) {
  for (int i = 0; i < N; i++) tiny[i] = (i + count) * 0x1p-1000 * 0x1p-60;
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  printf("%a\n", tiny[200]);
  for (int i = 0; i < N; i++) kept[i] = tiny[i] * (i > 100);
  printf("%a %a\n", kept[7], kept[200]);
  for (int i = 0; i < N; i++) scaled[i] = tiny[i] * 3;
  printf("%a\n", scaled[200]);
}
