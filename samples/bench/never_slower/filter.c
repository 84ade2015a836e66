/* A recursive filter on 64 channels: few threads, each with a long chain of work. */
#include <stdio.h>

enum { CHANNELS = 64, SAMPLES = 20000, BLOCKS = 600 };
static float input[CHANNELS][SAMPLES], output[CHANNELS][SAMPLES], state[CHANNELS][2];

int main(void) {
  for (int c = 0; c < CHANNELS; c++)
    for (int s = 0; s < SAMPLES; s++)
      input[c][s] = (float)((s * (c + 3)) % 101) - 50;
  for (int block = 0; block < BLOCKS; block++)
    for (int c = 0; c < CHANNELS; c++)
      for (int s = 0; s < SAMPLES; s++) {
        const float y = 0.2f * input[c][s] + state[c][0];
        state[c][0] = 0.4f * input[c][s] + 0.37f * y + state[c][1];
        state[c][1] = 0.2f * input[c][s] - 0.2f * y;
        output[c][s] = y;
      }
  printf("%.9g %.9g\n", output[5][77], output[63][SAMPLES - 1]);
}
