/* A library that looplift cannot see is handed the whole field after every step. */
#include <search.h>
#include <stdio.h>

enum { CELLS = 1000000 };
static float now[CELLS], next[CELLS];

static int differs(const void *a, const void *b) { return *(const float *)a != *(const float *)b; }

int main(void) {
  int found = 0;
  for (int i = 0; i < CELLS; i++)
    now[i] = (float)(i % 97);
  for (int step = 0; step < 3000; step++) {
    for (int i = 1; i < CELLS - 1; i++)
      next[i] = 0.5f * now[i] + 0.25f * (now[i - 1] + now[i + 1]);
    for (int i = 1; i < CELLS - 1; i++)
      now[i] = next[i];
    const float wanted = 3;
    size_t count = 8;
    found += lfind(&wanted, now, &count, sizeof wanted, differs) != NULL;
  }
  printf("%d %.9g\n", found, now[5000]);
}
