// A stream over an array reads what later nests have stored, and they see what it writes.
// RUN: %same_output %t gcc -O1 %s
#include <stdio.h>

static double cells[4000];

static void step(void) {
  for (int i = 0; i < 4000; i++) cells[i] += i + 1;
}

int main(void) {
  FILE *stream = fmemopen(cells, sizeof cells, "r+");
  setbuf(stream, NULL);
  for (int n = 0; n < 3; n++) {
    double value = 0;
    step();
    fread(&value, sizeof value, 1, stream);
    fseek(stream, 0, SEEK_CUR);
    fwrite(&value, sizeof value, 1, stream);
    fflush(stream);
    step();
    printf("%g %g\n", value, cells[2 * n + 1]);
  }
  return fclose(stream);
}
