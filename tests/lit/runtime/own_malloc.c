// The driver would call a program's own malloc, so such a program stays on the host.
// RUN: gcc -O1 %s -o %t.plain && %t.plain > %t.expected
// RUN: %looplift build --emulate gcc -O1 %s -o %t
// RUN: %t 2> %t.errors | diff %t.expected -
// RUN: grep -q "the program's own malloc" %t.errors
#include <stdio.h>

void *__libc_malloc(size_t size);

static volatile long calls;

void *malloc(size_t size) {
  ++calls;
  return __libc_malloc(size);
}

static double field[100];

int main(void) {
  const long before = calls;
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < 100; i++)
      field[i] = field[i] / 2 + i;
    printf("%g after %ld calls\n", field[9], calls - before);
  }
  return 0;
}
