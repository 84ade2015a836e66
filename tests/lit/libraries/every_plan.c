// Each kind of plan gives on the device what FFTW does, and on the host it gets all that it reads. The
// spectra are not those of real arrays, and the gaps between the numbers must keep their values.
// An argument scales the lengths.
// REQUIRES: fftw
// RUN: %looplift build --emulate --audit gcc %s -o %t -lfftw3 -lm
// RUN: env LOOPLIFT_STATS=%t.json %t | FileCheck %s
// RUN: grep -c -e unusual-call -e overlap %t.json | grep -qx 1
// RUN: %looplift build --emulate gcc -DSINGLE %s -o %t -lfftw3f -lm
// RUN: env LOOPLIFT_STATS=%t.json %t 2 | FileCheck %s
// RUN: grep -c -e unusual-call -e overlap %t.json | grep -qx 1
// RUN: %looplift build --emulate --audit --fp=exact gcc %s -o %t -lfftw3 -lm
// RUN: %t | FileCheck %s
// CHECK: {{^}}0 of {{[1-9][0-9]+}} plans are wrong
#include <fftw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef SINGLE
#define X(name) fftwf_##name
typedef float real;
static const real tolerance = 1e-5;
#else
#define X(name) fftw_##name
typedef double real;
static const real tolerance = 1e-13;
#endif
typedef X(complex) pair;

enum { Quick = FFTW_ESTIMATE | FFTW_UNALIGNED };
static int cells, plans, wrong;
/// The input lies in the first half, and the output in either.
static real *all, *want;

static void fill(void) {
  real *to = all;
  const int seed = plans;
  for (int i = 0, count = 2 * cells; i < count; i++)
    to[i] = (i % 1009 * (i % 97) + seed) % 61 - 25;
}

static void runOnHost(X(plan) plan) {
  void (*volatile execute)(X(plan)) = X(execute);
  fill();
  execute(plan);
  memcpy(want, all, 2 * cells * sizeof(real));
  fill();
}

/// Compares the first `width` of each `pitch` numbers.
static void judge(X(plan) plan, int line, int first, int width, int pitch) {
  const real *a = want, *b = all;
  real most = 0;
  int differing = 0;
  for (int i = first, end = 2 * cells; i < end; i++)
    most = a[i] > most ? a[i] : most;
  for (int i = first, end = 2 * cells; i < end; i++)
    differing += i % pitch < width && !(fabs(a[i] - b[i]) <= tolerance * most);
  if (differing > 0 && wrong++ < 20)
    printf("line %d: %d numbers differ\n", line, differing);
  plans++;
  X(destroy_plan)(plan);
}

static void try(X(plan) plan, int line, int first, int width, int pitch) {
  runOnHost(plan);
  X(execute)(plan);
  judge(plan, line, first, width, pitch);
}

static void tryOnHostOnly(X(plan) plan, int line) {
  runOnHost(plan);
  X(execute)(plan);
  judge(plan, line, cells, 1, 1);
}

#define TRY(plan) try(plan, __LINE__, 0, 1, 1)
/// FFTW may destroy the input, and the padding of rows.
#define TRY_OUTPUT(plan) try(plan, __LINE__, cells, 1, 1)
#define TRY_ROWS(plan, width, pitch) try(plan, __LINE__, 0, width, pitch)

static void tryBasic(int l, int m, int n) {
  real *in = all, *out = all + cells;
  pair *from = (pair *)in, *to = (pair *)out;
  const int padded = 2 * (n / 2 + 1), lengths[] = {l, 1, n};
  TRY(X(plan_dft_1d)(m * n, from, to, FFTW_FORWARD, Quick));
  TRY(X(plan_dft_2d)(m, n, from, from, FFTW_BACKWARD, Quick));
  TRY(X(plan_dft_3d)(l, m, n, from, to, FFTW_BACKWARD, Quick));
  TRY(X(plan_dft)(3, lengths, (pair *)(in + 1), (pair *)(out + 1), FFTW_FORWARD, Quick));
  TRY(X(plan_dft_r2c_1d)(m * n, in + 1, to, Quick));
  TRY(X(plan_dft_r2c_1d)(n, in, from, Quick));
  TRY(X(plan_dft_r2c_2d)(m, n, in, to, Quick));
  TRY(X(plan_dft_r2c_3d)(l, m, n, in, from, Quick));
  TRY(X(plan_dft_r2c)(3, lengths, in, to, Quick));
  TRY(X(plan_dft_c2r_1d)(m * n, from, out + 1, Quick | FFTW_PRESERVE_INPUT));
  TRY_OUTPUT(X(plan_dft_c2r_2d)(m, n, from, out, Quick));
  TRY_OUTPUT(X(plan_dft_c2r_3d)(l, m, n, from, out, Quick));
  TRY_ROWS(X(plan_dft_c2r_3d)(l, m, n, from, in, Quick), n, padded);
  TRY_OUTPUT(X(plan_dft_c2r)(3, lengths, from, out, Quick));
}

static void tryMany(int l, int m, int n) {
  real *in = all, *out = all + cells;
  pair *from = (pair *)in, *to = (pair *)out;
  const int half = n / 2 + 1, lengths[] = {m, n}, wide[] = {m + 1, n + 2}, narrow[] = {0, half + 1};
  const int plane = wide[0] * wide[1];
  TRY(X(plan_many_dft)(1, &n, m, from, 0, 1, n, to, 0, 1, n, FFTW_FORWARD, Quick));
  TRY(X(plan_many_dft)(1, &m, n, from, 0, n, 1, from, 0, n, 1, FFTW_BACKWARD, Quick));
  TRY(X(plan_many_dft)(2, lengths, l, from, wide, 1, plane, to, 0, l, 1, FFTW_FORWARD, Quick));
  TRY(X(plan_many_dft)(1, &n, m, from + n - 1, 0, -1, n, to, 0, 2, 2 * n, FFTW_FORWARD, Quick));
  TRY(X(plan_many_dft_r2c)(1, &n, m, in, 0, 1, n, to, 0, 1, half, Quick));
  TRY(X(plan_many_dft_r2c)(1, &n, m, in, 0, 1, n / 2, to, 0, m, 1, Quick));
  TRY(X(plan_many_dft_r2c)(2, lengths, l, in, 0, 1, 2 * m * half, from, 0, 1, m * half, Quick));
  TRY(X(plan_many_dft_r2c)(2, lengths, l, in, wide, l, 1, to, narrow, 1, plane, Quick));
  TRY_OUTPUT(X(plan_many_dft_c2r)(1, &n, m, from, 0, m, 1, out, 0, 1, n + 3, Quick));
  TRY_OUTPUT(X(plan_many_dft_c2r)(2, lengths, l, from, narrow, 1, plane, out, wide, 1, plane, Quick));
}

static void tryGuru(int l, int m, int n) {
  real *in = all, *out = all + cells;
  const int size = l * m * n;
  const X(iodim) axes[] = {{l, m * n, 1}, {n, 1, l * m}}, rows[] = {{m, n, l}};
  const X(iodim64) wide[] = {{n, 1, 1}}, loops[] = {{l, m * n, n}, {m, n, l * n}};
  TRY(X(plan_guru_dft)(2, axes, 1, rows, (pair *)in, (pair *)out, FFTW_BACKWARD, Quick));
  TRY(X(plan_guru64_dft_r2c)(1, wide, 2, loops, in, (pair *)out, Quick));
  TRY(X(plan_guru_split_dft)(2, axes, 1, rows, in, in + size, out + size, out, Quick));
  TRY(X(plan_guru_split_dft_r2c)(2, axes, 1, rows, in, out, out + size, Quick));
  TRY_OUTPUT(X(plan_guru64_split_dft_c2r)(1, wide, 2, loops, in, in + size, out, Quick));
}

/// Each plan is made for other arrays than it gets.
static void tryNewArrays(int m, int n) {
  real *in = all, *out = all + cells, *other = want;
  const X(plan) complex = X(plan_dft_2d)(m, n, (pair *)other, (pair *)(other + cells), 1, Quick);
  const X(plan) forward = X(plan_dft_r2c_2d)(m, n, other, (pair *)(other + cells), Quick);
  const X(plan) backward = X(plan_dft_c2r_2d)(m, n, (pair *)other, other + cells, Quick);
  X(plan) same = X(plan_dft_2d)(m, n, (pair *)in, (pair *)out, 1, Quick);
  runOnHost(same);
  X(execute_dft)(complex, (pair *)in, (pair *)out);
  judge(same, __LINE__, 0, 1, 1);
  runOnHost(same = X(plan_dft_r2c_2d)(m, n, in, (pair *)out, Quick));
  X(execute_dft_r2c)(forward, in, (pair *)out);
  judge(same, __LINE__, 0, 1, 1);
  runOnHost(same = X(plan_dft_c2r_2d)(m, n, (pair *)in, out, Quick));
  X(execute_dft_c2r)(backward, (pair *)in, out);
  judge(same, __LINE__, cells, 1, 1);
}

int main(int count, char **words) {
  const int scale = count > 1 ? atoi(words[1]) : 1, l = 3, m = 4 * scale;
  const int four[] = {2, 3, 2, 2}, one = 1;
  const X(r2r_kind) kind = FFTW_REDFT10;
  cells = 2 * l * (m + 1) * (6 * scale + 3);
  all = X(malloc)(2 * cells * sizeof(real));
  want = X(malloc)(2 * cells * sizeof(real));
  for (int n = 6 * scale; n < 6 * scale + 2; n++) {
    tryBasic(l, m, n);
    tryMany(l, m, n);
    tryGuru(l, m, n);
    tryNewArrays(m, n);
  }
  tryOnHostOnly(X(plan_r2r_2d)(l, m, all, all + cells, FFTW_RODFT00, FFTW_HC2R, Quick), __LINE__);
  tryOnHostOnly(X(plan_many_r2r)(1, &m, l, all, 0, l, 1, all + cells, 0, 2, 2 * m, &kind, Quick), __LINE__);
  tryOnHostOnly(X(plan_dft)(4, four, (pair *)all, (pair *)(all + cells), 1, Quick), __LINE__);
  tryOnHostOnly(X(plan_dft_r2c)(1, &one, all, (pair *)(all + cells), Quick), __LINE__);
  printf("%d of %d plans are wrong\n", wrong, plans);
  return wrong > 0;
}
