/* Loops that stay on the host while a field of their own type is resident on the device.
 * Prints a checksum, and on standard error the best of several times for each loop. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CELLS = 1 << 16, REPEATS = 40, ROUNDS = 9 };

struct node {
  struct node *next;
  double weight;
};

static double *field, *series, *particles;
static struct node *nodes;
static double checksum;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

static void relax(void) {
  for (int i = 0; i < CELLS; i++)
    field[i] = 0.5 * field[i] + i % 7;
}

/* Its footprint is known, so one guard stands in front of it. */
static void recurrence(void) {
  for (int i = 1; i < CELLS; i++)
    series[i] = 0.5 * series[i - 1] + field[i];
  checksum += series[CELLS - 1];
}

/* No launch can count its draws, so the loops that call it stay on the host. */
static int below(int limit) {
  int number;
  do
    number = rand();
  while (number >= RAND_MAX / limit * limit);
  return number % limit;
}

/* These keep a guard on each access. */
static void random_walk(void) {
  for (int p = 0; p < CELLS; p++)
    particles[p] += field[below(CELLS)];
  checksum += particles[0];
}

static void linked_list(void) {
  double sum = 0;
  for (struct node *node = nodes; node; node = node->next)
    sum += node->weight *= 0.999;
  checksum += sum;
}

static void formatting(void) {
  char text[32];
  for (int i = 0; i < CELLS / 32; i++)
    checksum += snprintf(text, sizeof text, "%g", field[i]);
}

/* It may end early, so it runs without guards only if all that it could reach is current. */
static void search(void) {
  int i = 0;
  while (i < CELLS - 1 && field[i] + series[i] < 1e9)
    i++;
  checksum += i;
}

/* Each is over sooner than the runtime could say whether it needs its guards. */
static void short_searches(void) {
  for (int p = 0; p < CELLS / 32; p++) {
    int i = below(CELLS);
    while (i < CELLS - 1 && field[i] < field[i + 1])
      i++;
    checksum += i;
  }
}

/* It takes one guard for each of its blocks, at its start. */
__attribute__((noinline)) static void multiply(double a[3][3], const double *x, double *y) {
  y[0] = 0.5 * y[0] + a[0][0] * x[0] + a[0][1] * x[1] + a[0][2] * x[2] + x[0];
  y[1] = 0.5 * y[1] + a[1][0] * x[0] + a[1][1] * x[1] + a[1][2] * x[2] + x[1];
  y[2] = 0.5 * y[2] + a[2][0] * x[0] + a[2][1] * x[1] + a[2][2] * x[2] + x[2];
}

static void block_routines(void) {
  static double blocks[2][3][3] = {{{-0.5}, {0, -0.5}, {0, 0, -0.5}},
                                   {{-0.75}, {0, -0.75}, {0, 0, -0.75}}};
  for (int i = 3; i < CELLS - 3; i += 48) {
    double spare[3] = {1, 2, below(5)};
    for (int turn = 0; turn < 20; turn++) {
      multiply(blocks[turn % 2], field + i - 3, spare);
      multiply(blocks[1 - turn % 2], spare, field + i);
    }
    checksum += spare[1];
  }
}

/* Its callee has guards, but a clone without them runs while the nest is on the host. */
static double slope(int i) { return field[i + 1] - field[i - 1]; }

static void calls(void) {
  for (int i = 1; i < CELLS - 1; i++)
    particles[i] = slope(i) > particles[i - 1] ? slope(i) : 0;
  checksum += slope(1 + rand() % 8) + particles[CELLS / 2];
}

static void measure(const char *name, void (*loop)(void)) {
  double best = 1e9;
  for (int round = 0; round < ROUNDS; round++) {
    relax();
    loop(); /* Fetches what the launch changed. */
    const double start = now();
    for (int repeat = 0; repeat < REPEATS; repeat++)
      loop();
    const double taken = now() - start;
    best = taken < best ? taken : best;
  }
  fprintf(stderr, "%s %.6f\n", name, best);
}

int main(void) {
  field = calloc(CELLS, sizeof *field);
  series = calloc(CELLS, sizeof *series);
  particles = calloc(CELLS, sizeof *particles);
  nodes = calloc(CELLS, sizeof *nodes);
  for (int i = 0, at = 0; i < CELLS - 1; i++, at = (at + 4099) % CELLS)
    nodes[at] = (struct node){&nodes[(at + 4099) % CELLS], i};
  measure("recurrence", recurrence);
  measure("random_walk", random_walk);
  measure("linked_list", linked_list);
  measure("formatting", formatting);
  measure("search", search);
  measure("short_searches", short_searches);
  measure("block_routines", block_routines);
  measure("calls", calls);
  printf("%.17g\n", checksum);
  return 0;
}
