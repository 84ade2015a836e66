// Loops that only seem serial get threads, and the host's values: short, empty and aliased ones too.
// RUN: %same_output %t gcc -O0 %s
// RUN: %looplift report %s | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 40, Cells = N * N };
#define EACH(v, from, to) for (int v = from; v < to; v++)
static double *a, *b, *c;
static int *list;

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}threads over i; 'u' is read before
void ahead(double *u, const double *v, int n) {
  for (int i = n - 1; i > 0; i -= 2) u[i] = v[i] > 1 ? u[i - 2] * v[i] : u[i] + 1;
}

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}threads over j, i; 'u' is read before
void plane(double (*u)[N], int n) {
  EACH(i, 0, n - 1) EACH(j, 0, n - 1) {
    const double across = u[i + 1][j] - u[i][j];
    if (across > 0) u[i][j] += across + u[i][j + 1];
  }
}

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}finds that it reads ahead
void shifted(double *u, int n, int by) {
  EACH(i, 0, n) u[i] += u[i + by];
}

// CHECK-DAG: .c:[[@LINE+3]]:{{.*}}threads over i
double staggered(double *u, double *v, int n) {
  double sum = 0;
  EACH(i, 1, n) {
    const double old = u[i];
    if (old < 2) v[i + 1] = old * old;
    else u[i] = v[i] + 1;
    sum += u[i];
  }
  return sum;
}

// CHECK-DAG: .c:[[@LINE+3]]:{{.*}}'older' is computed again
double filter(const double *u, double *v, int n) {
  double old = 1, older = 2;
  for (int i = n - 1; i >= 0; i -= 3) {
    v[i] = u[i] + old * older;
    older = old + 1, old = u[i] * 2;
  }
  return old - older;
}

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}threads over j, i; 'west' is computed again
void rows(double (*u)[N], double (*v)[N], int n) {
  EACH(i, 0, n) {
    double west = u[i][0];
    EACH(j, 1, n) {
      const double east = u[i][j] > 1 ? u[i][j] : 0;
      v[i][j] = east - west, west = east;
    }
  }
}

// CHECK-DAG: .c:[[@LINE+3]]:{{.*}}'left' is kept for each iteration
double relax(double *u, int n) {
  double left = u[0];
  EACH(i, 1, n - 1) {
    const double here = u[i];
    u[i] = (left + u[i + 1]) / 2, left = here;
  }
  return left;
}

// CHECK-DAG: .c:[[@LINE+3]]:{{.*}}threads over i
int polygon(const double *x, double *side, int n) {
  int j = n - 1, k = 7;
  EACH(i, 0, n) side[i] = x[i] - x[j] * x[k], k = j, j = i;
  return j * 100 + k;
}

// CHECK-DAG: .c:[[@LINE+3]]:{{.*}}threads over i
int segments(const int *ends, const double *x, double *sums, int n) {
  int start = 0;
  EACH(i, 0, n) {
    const int end = ends[i];
    EACH(k, start, end) sums[i] += x[k];
    start = end;
  }
  return start;
}

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}split at one iteration
void pivot(double *u, long n, long at) {
  for (long i = n - 1; i >= 0; i--) u[i] /= u[at] + 1;
}

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}split at one iteration
void mirror(double *u, int n) {
  EACH(i, -2, n) u[i] += u[n - 3 - i];
}

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}split at one iteration; 'u' is read before
void ring(double *u, int n) {
  EACH(i, 0, n) u[i] -= 0.5 * u[(i + 1) % n];
}

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}threads over i
double *either(const double *x, double *out, int n) {
  EACH(i, 0, n) {
    if (x[i] < 1) {
      *out++ = 0, *out++ = x[i];
      continue;
    }
    out[1] = -x[i], out += 2;
  }
  return out;
}

// CHECK-DAG: .c:[[@LINE+3]]:{{.*}}threads over j, i
long pairs(const double *x, double *out, size_t n) {
  size_t k = 3;
  for (size_t i = 0; i < n; i++)
    for (size_t j = i + 1; j < n; j++) out[k++] = x[i], out[k++] += x[j];
  return k;
}

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}threads over i
double *lower(const double *x, double *out, int n) {
  for (int i = n - 1; i >= 0; i--) {
    EACH(j, 0, i) *out++ = x[i] * x[j];
    *out++ = 1;
  }
  return out;
}

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}threads over j, i
void packed(const double *x, double *out, int n) {
  EACH(i, 0, n) EACH(j, i, n) out[i * n - i * (i + 1) / 2 + j] += x[i] - x[j];
}

// CHECK-DAG: .c:[[@LINE+2]]:{{.*}}the steps of 'x' are exact
float ramp(double *u, int n, float x) {
  EACH(i, 0, n) u[i] *= x, x -= 1.5;
  return x;
}

// CHECK-DAG: .c:[[@LINE+3]]:{{.*}}threads over i
void signs(const double *x, double *u, int n) {
  double sign = 5;
  EACH(i, 0, n) {
    if (x[i] > 1) sign = 1;
    if (1 > x[i]) sign = -1;
    if (x[i] == 1) sign = 0;
    u[i] = sign;
  }
}

// CHECK-DAG: .c:[[@LINE+3]]:{{.*}}private 'three'
void choose(const double *x, double *u, int n) {
  static double three[3];
  EACH(i, 0, n) {
    EACH(m, 0, 3) three[m] = x[i + m];
    u[i] = three[(int)(x[i] * 7) % 3];
  }
  u[0] += three[1];
}

static void renew(void) {
  EACH(i, -N, 2 * Cells) a[i] = (i + N) * 37 % 23 / 8.0, b[i] = (i + N) * 11 % 17 / 7.0, c[i] = 1;
}

static void show(double result) {
  unsigned long hash = 1;
  for (double *u = a; u; u = u == a ? b : u == b ? c : 0)
    for (unsigned char *byte = (void *)(u - N); byte < (unsigned char *)(u + 2 * Cells); byte++)
      hash = (hash ^ *byte) * 1099511628211UL;
  printf("%a %lx\n", result, hash);
  renew();
}

static double *array(void) { return (double *)malloc((2 * Cells + N) * sizeof(double)) + N; }

int main(void) {
  a = array(), b = array(), c = array(), list = malloc(N * sizeof *list);
  EACH(i, 0, N) list[i] = i * i / 5;
  renew();
  const int sizes[] = {-1, 0, 1, 2, 3, 8, N - 1, N};
  EACH(at, 0, 8) {
    const int n = sizes[at];
    EACH(same, 0, 2) {
      double *other = same ? a : b;
      ahead(a, other, n), show(0);
      show(staggered(a, other, n));
      show(filter(a, other, n));
      rows((void *)a, (void *)other, n), show(0);
      show(polygon(a, other, n));
      show(either(a, other, n) - other);
      show(pairs(a, other, n < 0 ? 0 : n));
      show(lower(a, other, n) - other);
      packed(a, other, n), show(0);
      signs(a, other, n), show(0);
      a[0] = a[2] = __builtin_nan(""), signs(a, other, n), show(0);
      choose(a, other, n), show(0);
    }
    plane((void *)a, n), show(0);
    show(relax(a, n));
    show(segments(list, a, b, n));
    mirror(a, n), show(0);
    ring(a, n), show(0);
    const int places[] = {-3, -1, 0, 1, n / 2, n - 1, n, N + 5};
    EACH(place, 0, 8) shifted(a, n, places[place]), show(0), pivot(a, n, places[place]), show(0);
    const float starts[] = {-0.0f, 4.5f, 0.1f, -16777214.0f};
    EACH(start, 0, 4) show(ramp(a, n, starts[start]));
  }
}
