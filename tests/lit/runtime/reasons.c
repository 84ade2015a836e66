// What keeps a nest with a kernel on the host is named in the statistics, and its remedy moves the
// nest. The first argument chooses the cause, and a second applies the remedy.
// RUN: %looplift build --emulate gcc %s -o %t -lm
// RUN: export LOOPLIFT_STATS=%t.json
// DEFINE: %{host} = grep -q '"device_runs": 0.*"host_reason": "'$reason'"' %t.json
// DEFINE: %{device} = grep -q '"device_runs": 1' %t.json && not grep host_reason %t.json

// RUN: for reason in overlap rounding-mode floating-point-traps data-on-host unknown-extent null-pointer \
// RUN:   outside-scope; do %t $reason && %{host} && %t $reason remedy && %{device} || exit 1; done

// RUN: reason=switched-off && env LOOPLIFT_OFFLOAD=never %t plain && %{host}
// RUN: reason=no-device && env LOOPLIFT_DEVICE=7 %t plain && %{host}
// RUN: reason=device-memory && env LOOPLIFT_MEMORY=1K %t plain && %{host}
// RUN: env LOOPLIFT_OFFLOAD=always LOOPLIFT_DEVICE=0 LOOPLIFT_MEMORY=1M %t plain && %{device}

// No reason is left out. Only edited launch code is `abandoned`, which translate.test shows;
// `too-small` is among the translator's reasons too; and `slower-on-device` takes a mock clock, which
// policy_test.cpp has. libm.c has `other-libm`, meetings.c `in-team`, index_lists.c `repeated-cells`,
// library_generators.c `other-generator` and sparse_ranks.c `ragged-sum`.
// ../libraries/foreign.test has `no-library` and `unusual-call`.
// RUN: for reason in $(grep -oP '= "\K[a-z-]+' %root/runtime/src/launch/reasons.h); do \
// RUN:   grep -qw -e $reason %s || exit 1; done
#define _GNU_SOURCE
#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { N = 1024 };

static void triple(double *to, const double *from) {
  for (int i = 0; i < N; i++)
    to[i] = 3 * from[i];
}

static void copy(double *to, double *from, int useFirst) {
  if (useFirst)
    triple(from, to);
  memcpy(to, from, N * sizeof *to);
}

static void fillRows(double **rows, long stride) {
  for (int i = 0; i < 64; i++)
    rows[i * stride][i] = i;
}

static void spreadRows(double *row, long stride) {
  double **rows = calloc(64 * stride, sizeof *rows);
  for (int i = 0; i < 64; i++)
    rows[i * stride] = row + 64 * i;
  fillRows(rows, stride);
}

static void tripleAfterJump(double *to, const double *from, int byCall) {
  static jmp_buf back;
  if (setjmp(back) == 0)
    longjmp(back, 1);
  if (byCall)
    triple(to, from);
  else
    for (int i = 0; i < N; i++)
      to[i] = 3 * from[i];
}

static void endQuietly(int signal) { exit(0); }

int main(int count, char **words) {
  const char *cause = words[1];
  const int remedy = count > 2;
  double *a = calloc(4 * N, sizeof *a), *b = calloc(N, sizeof *b);
  if (strcmp(cause, "overlap") == 0) {
    triple(a + 1, remedy ? b : a);
  } else if (strcmp(cause, "data-on-host") == 0) {
    copy(a, b, remedy);
  } else if (strcmp(cause, "unknown-extent") == 0) {
    spreadRows(a, remedy ? 1 : 1L << 21);
  } else if (strcmp(cause, "null-pointer") == 0) {
    // The host's loop faults on it, as the plain build's does.
    signal(SIGSEGV, endQuietly);
    triple(a, remedy ? b : NULL);
  } else if (strcmp(cause, "outside-scope") == 0) {
    tripleAfterJump(a, b, remedy);
  } else {
    if (strcmp(cause, "rounding-mode") == 0 && !remedy)
      fesetround(FE_UPWARD);
    if (strcmp(cause, "floating-point-traps") == 0 && !remedy)
      feenableexcept(FE_DIVBYZERO);
    triple(a, b);
  }
}
