// A guarded call may be the argument of another, in C and in C++.
// RUN: %same_output %t gcc -O1 %s
// RUN: %same_output %t g++ -O1 -x c++ %s
#include <stdio.h>
#include <string.h>

static double u[64], v[64];
static char text[65];

static void change(int step) {
  for (int i = 0; i < 64; i++) {
    u[i] = i * step;
    v[i] = i + step;
    text[i] = 'a' + i * step % 23;
  }
}

int main(void) {
  FILE *in = tmpfile(), *out = tmpfile();
  double last = 0;
  change(1);
  fwrite(v, sizeof *v, 64, in);
  rewind(in);
  change(2);
  fwrite(u, sizeof *u, fread(v, sizeof *v, 64, in), out);
  fseek(out, -8, SEEK_END);
  printf("%zu\n", fread(&last, sizeof last, 1, out));
  printf("%g %g\n", last, v[63]);

  change(3);
  strcat(strcpy(text + 4, "he"), "llo");
  puts(text);
  return 0;
}
