// A loop with a floating-point limit makes the host's trips and leaves the host's counter.
// RUN: %same_output %t gcc %s
#include <math.h>
#include <stdio.h>

enum { N = 200 };
static double cells[N];
static struct { double limit; } setting;

static void show(const char *name, long counter) {
  double sum = 0;
  for (int at = 0; at < N; at++) sum = 0.75 * sum + cells[at];
  printf("%s %ld %a\n", name, counter, sum);
}

static void up(double limit) {
  int i;
  long l;
  size_t z;
  unsigned char c;
  for (i = 0; i < limit; i++) cells[i] += 1;
  show("<", i);
  for (i = -9; limit >= i; i += 2) cells[i + 9] += 2;
  show("<=", i);
  for (l = 1; l <= limit / 3; l++) cells[l] += 3;
  show("long", l);
  for (z = 0; z < limit; z++) cells[z] += 4;
  show("size_t", z);
  for (c = 0; c < limit; c++) cells[c] += 5;
  show("char", c);
  setting.limit = limit;
  for (i = 0; i < setting.limit; i++)
    for (int j = 0; j < 0.5 * i; j++) cells[i] += j;
  show("triangle", i);
  i = 0;
  do cells[i] += 6; while (++i < limit);
  show("do", i);
}

static void down(float limit) {
  int i;
  for (i = 150; i > limit; i--) cells[i + 20] += 7;
  show(">", i);
  for (i = 150; i >= limit; i -= 3) cells[i + 20] += 8;
  show(">=", i);
}

// Past 2^24, several counters are one float.
static void rounded(float limit, int first) {
  int i;
  for (i = first; i <= limit; i++) cells[i - first] += 9;
  show("rounded", i);
}

static void huge(double limit, long first) {
  long l;
  for (l = first; l < limit; l += 16) cells[(l - first) / 16] += 10;
  show("huge", l);
}

static void search(double limit) {
  int i;
  for (i = 0; i <= limit; i++) {
    if (i == 77) break;
    cells[i] += 11;
  }
  show("search", i);
}

int main(void) {
  static volatile double limits[] = {100, 99.5, 0.25, 0, -0.0, -3, -3.5, NAN, 150.000000001};
  for (int at = 0; at < 9; at++) up(limits[at]), down(limits[at]);
  up(-INFINITY), up(-1e300), down(INFINITY);
  rounded(0x1p28f + 64, (1 << 28) - 50);
  huge(0x1p60 + 1024, 1L << 60), huge(0x1p62 + 2048, 1L << 62);
  search(INFINITY), search(1e30), search(40.5);
}
