/* Arrays that a kernel changes before each call to a library, and that depend on all that the calls
 * have stored. So a range that is too short changes the output. */
#include <stdio.h>

static unsigned words[64];
static double reals[64];
/* Small numbers, for offsets, counts and strides. */
static unsigned long starts[64], counts[64], strides[64];
static unsigned turn;

static void stir(void) {
  turn++;
  for (int i = 0; i < 64; i++) {
    words[i] = words[i] * 1664525u + i + 1;
    reals[i] = reals[i] / (1 + reals[i] * reals[i]) + (i * 7 + turn) % 11 * 0.125 + 1;
    starts[i] = (turn + i) % 2;
    counts[i] = 2 + (turn / 2 + i) % 2;
    strides[i] = 1 + (turn / 4 + i) % 2;
  }
}

static void show(void) {
  stir();
  for (int i = 0; i < 64; i++)
    printf("%u %a\n", words[i], reals[i]);
}

#define STIRRED(...)                                                                               \
  do {                                                                                             \
    stir();                                                                                        \
    __VA_ARGS__;                                                                                   \
  } while (0)
