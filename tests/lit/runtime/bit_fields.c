// Bit-fields are read and written as on the host, and the members beside them are left alone.
// RUN: %same_output %t gcc -O0 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
// RUN: %looplift build --emulate --audit g++ -O0 -w -x c++ %s -o %t.audited
// RUN: %t.audited | diff - %t.expected
#include <stdbool.h>
#include <stdio.h>

enum { N = 200 };
enum phase { Gas, Liquid, Solid };
struct cell {
  char kind;
  int spin : 3;
  unsigned : 2, age : 13;
  bool wet : 1;
  enum phase phase : 2;
  unsigned long : 0, id : 32;
  signed char tail;
};
union word {
  unsigned all;
  struct { unsigned low : 5; int middle : 20; unsigned high : 7; } parts;
};
static struct cell cells[N];
static long sums[N];

int main(void) {
  // CHECK: {{^}}[[@LINE+1]]: 1 on the device, 0 on the host
  for (int i = 0; i < N; i++) {
    const struct cell made = {(char)i, i % 7 - 3, i * 97u, i % 3 == 0, Liquid, i * 40503u << 9, 5};
    cells[i] = made;
  }
  for (int step = 0; step < 3; step++) {
    cells[7].age += step, cells[8].kind++;
    // CHECK: {{^}}[[@LINE+1]]: 3 on the device, 0 on the host
    for (int i = 0; i < N; i++) {
      struct cell *c = &cells[i];
      sums[i] += c->spin = c->age - 4000;
      sums[i] += (c->age *= 37) - 5000 < 0;
      sums[i] += c->spin++;
      sums[i] += --c->age / -3 + c->id % 1000;
      c->wet = c->age & 6;
      c->phase = c->wet ? Solid : Gas;
      union word word;
      word.all = c->id;
      word.parts.middle -= c->age;
      c->id = word.all;
      sums[i] += word.parts.middle + word.parts.high;
    }
    printf("%d %d\n", cells[9].spin, cells[9].age);
  }
  for (int i = 0; i < N; i++)
    printf("%d %d %d %d %d %u %d %ld\n", cells[i].kind, cells[i].spin, cells[i].age, cells[i].wet,
           cells[i].phase, (unsigned)cells[i].id, cells[i].tail, sums[i]);
}
