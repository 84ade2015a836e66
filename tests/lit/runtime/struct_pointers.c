// Each of many small structs is aligned on the device, whichever members a nest uses first.
// RUN: %same_output %t gcc %s
// RUN: not grep '"host_runs": [1-9]' %t.json
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  double x;
  float mass;
} Body;

typedef struct {
  float low;
  double value;
  float high;
} Bounded;

int main(int argc, char **argv) {
  const int n = 999 + argc;
  Body **bodies = malloc(n * sizeof *bodies);
  Bounded **cells = malloc(n * sizeof *cells);
  for (int i = 0; i < n; i++) {
    *(bodies[i] = malloc(sizeof **bodies)) = (Body){1 + rand() % 9, 1 + rand() % 5};
    *(cells[i] = malloc(sizeof **cells)) = (Bounded){rand() % 3, rand() % 9, rand() % 5};
  }
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < n; i++) bodies[i]->x *= bodies[i]->mass;
    printf("%a\n", bodies[77]->x);
    for (int i = 0; i < n; i++) cells[i]->high += cells[i]->low;
    printf("%a\n", cells[77]->high);
    for (int i = 0; i < n; i++) cells[i]->value += cells[i]->high;
    printf("%a\n", cells[77]->value);
  }
}
