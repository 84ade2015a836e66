// A count of bytes may go on past the object at which it starts, into numbers of another type.
// RUN: %same_output %t gcc %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 500 };
struct header { int step, cells; };
static struct { int step, spare; double u[N]; } state;

static void advance(double *u) {
  for (int i = 0; i < N; i++) u[i] = u[i] / 2 + i;
}

int main(void) {
  const size_t bytes = sizeof(struct header) + N * sizeof(double);
  struct header *block = calloc(1, bytes);
  for (int step = 0; step < 3; step++) {
    advance((double *)(block + 1));
    fwrite(block, bytes, 1, stdout);
    advance(state.u);
    fwrite(&state.step, sizeof state, 1, stdout);
  }
}
