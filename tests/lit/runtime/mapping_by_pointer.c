// An executable that is not position independent takes the address of `mmap`. Its calls are seen.
// RUN: %same_output %t gcc -O1 -fno-pic -no-pie %s
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

void *(*volatile mapper)(void *, size_t, int, int, int, off_t);

static void step(int *cells) {
  for (int i = 0; i < 100; i++)
    cells[i] += i + 1;
}

int main(void) {
  static int warm[100];
  mapper = mmap;
  step(warm);
  const int file = fileno(tmpfile());
  if (ftruncate(file, 4096) != 0)
    return 1;
  int *cells = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  for (int round = 0; round < 3; round++) {
    int first = 0;
    step(cells);
    if (pread(file, &first, sizeof first, 0) != sizeof first)
      return 1;
    printf("%d %d\n", first, warm[9]);
  }
  return 0;
}
