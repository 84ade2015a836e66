// Calls are inlined, also through pointers.
// RUN: %looplift report --dump=lowered %s -- | FileCheck %s

static void split(double x, double *low, double *high) {
  *low = x - 1;
  *high = x + 1;
}

// CHECK-LABEL: results:
// CHECK: input double low: scalar low
// CHECK: low = x - 1.0
// CHECK: a[i] = low * high
void results(int n, double *a) {
  double low, high;
  for (int i = 0; i < n; i++) {
    split(a[i], &low, &high);
    a[i] = low * high;
  }
}

static double twice(double x) { return 2 * x; }
static double half(double x) { return x / 2; }
double (*rules[])(double) = {twice, half};

// CHECK-LABEL: indirect:
// CHECK: exported (void *)twice
// CHECK: if [[F:t[0-9]+]] == twice
// CHECK: require [[F]] == half
void indirect(int n, double *a, double (*rule)(double)) {
  for (int i = 0; i < n; i++)
    a[i] = rule(a[i]);
}

// CHECK: unknown:{{.*}} it calls through a pointer to an unknown function [unseen-call]
void unknown(int n, float *a, float (*rule)(float)) {
  for (int i = 0; i < n; i++)
    a[i] = rule(a[i]);
}

double elsewhere(double);
// CHECK: unseen:{{.*}} it calls 'elsewhere', whose source is not seen [unseen-call]
void unseen(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i] = elsewhere(a[i]);
}

static int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
// CHECK: recursive:{{[0-9]+}} refused at [[@LINE-1]]: 'factorial' calls 'factorial' recursively
void recursive(int n, int *a) {
  for (int i = 0; i < n; i++)
    a[i] = factorial(i);
}

static int next(int *seed) { return ++*seed; }
// CHECK: ordered:{{[0-9]+$}}
void ordered(int n, int *a) {
  for (int i = 0; i < n; i++) {
    int seed = i;
    a[i] = next(&seed) + i;
  }
}

// CHECK: unordered:{{.*}} in an order that the compiler chooses
void unordered(int n, int *a) {
  for (int i = 0; i < n; i++) {
    int seed = i;
    a[i] = next(&seed) - seed;
  }
}
