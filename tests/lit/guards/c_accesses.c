/* Every form of access in C89 sees what the last launch wrote, and the next launch sees its stores.
 * RUN: %same_output %t gcc -std=c89 -O1 %s
 * RUN: %looplift report --dump=guards %s -- -std=c89 | FileCheck %s --implicit-check-not=copy:
 */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 64
#define AT(i) u[(i) % N]
#define SHOW(x) printf(#x " = %g\n", x)
#define SWAP(a, b) do { double t = a; a = b; b = t; } while (0)

struct cell { double value; int count; unsigned wet : 1; };
struct __attribute__((packed)) record { char tag; double value; };
union word { double real; unsigned char bytes[8]; };

static double u[N];
static struct cell cells[N];
static struct record records[N];
static union word words[N];

/* CHECK: :[[#@LINE+2]]: SCOPE
 */
static double step(void) {
  int i;
  for (i = 0; i < N; i++)
    u[i] = 0.5 * u[i] + i;
  for (i = 0; i < N; i++) {
    cells[i].value += u[i];
    cells[i].count += 2;
  }
  for (i = 0; i < N; i++)
    words[i].real += u[i];
  return 3.0;
}

static double by_value(struct cell copy) { return copy.value + copy.count; }

int main(void) {
  struct cell saved;
  double *p = u, local[N];
  char name[16];
  int i = 0;
  step();
  SHOW(AT(70)); /* stringified, so the macro is expanded */
  step();
  SWAP(u[1], u[2]);
  step();
  /* CHECK: :[[#@LINE+2]]: HELD(WRITE) u[3]
   */
  u[3] = step();
  u[4] += step();
  *p++ = 7;
  p[i++]++;
  step();
  /* CHECK: :[[#@LINE+2]]: WRITE() cells[5]{{$}}
   */
  cells[5].wet = 1;
  saved = cells[6];
  step();
  cells[7] = saved;
  records[2].value = u[9];
  printf("%g %d %d\n", by_value(cells[8]), words[9].bytes[6], cells[5].wet);
  step();
  assert(u[10] > 1);
  /* CHECK-NOT: :[[#@LINE+2]]:
   */
  i = sizeof u[11] + sizeof(cells[1].value);
  /* CHECK: :[[#@LINE+2]]: FROM({{.*}}, READ, 1) u + (int)step()
   */
  memcpy(local, u + (int)step(), 8 * sizeof *u);
  sscanf("2.5", "%lf", &u[12]);
  sprintf(name, "%d", cells[13].count);
  step();
  printf("%g %g %g %g %g %g %g %g %s\n", u[0], u[1], u[2], u[3], u[4], u[12], local[7],
         cells[7].value + records[2].value, name);
  return 0;
}
