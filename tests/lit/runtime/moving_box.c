// A host loop launches one column at a time, on every second row of a table. The questions to the
// system about those rows must not grow with launches times rows. Rows too short for a wider box
// still launch.
// RUN: %same_output %t gcc -O1 %s
// RUN: python3 %S/Inputs/runs.py %t.json | FileCheck %s
// RUN: gcc -shared -fPIC -DCOUNTER %s -o %t.so
// RUN: %looplift build --emulate gcc -O1 %s -o %t.emulated
// RUN: env LD_PRELOAD=%t.so LOOPLIFT_OFFLOAD=always %t.emulated 2>&1 | FileCheck %s --check-prefix=CALLS
// CALLS: {{^[0-9][0-9]?[0-9]? questions}}
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>

#ifdef COUNTER
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static long calls;
ssize_t process_vm_readv(pid_t process, const struct iovec *to, unsigned long tos,
                         const struct iovec *from, unsigned long froms, unsigned long flags) {
  __sync_fetch_and_add(&calls, 1);
  return syscall(SYS_process_vm_readv, process, to, tos, from, froms, flags);
}
__attribute__((destructor)) static void tell(void) { fprintf(stderr, "%ld questions\n", calls); }
#else

static void relax(int rows, int n, int start) {
  double **u = malloc(rows * sizeof *u);
  u[0] = calloc(rows * n, sizeof **u);
  for (int r = 1; r < rows; r++) u[r] = u[r - 1] + n;
  for (int c = 1; c < n - 1; c++, start = 1 + (start * 7 + c / 3) % 2)
    // CHECK: [[@LINE+1]]: 626 on the device, 0 on the host
    for (int r = start; r < rows - 1; r += 2)
      u[r][c] = 1 + 0.25 * (u[r - 1][c] + u[r + 1][c] + u[r][c - 1] + u[r][c + 1]);
  for (int r = 0; r < rows; r += 7) printf("%a %a\n", u[r][n / 2], u[r][n - 2]);
  free(u[0]);
  free(u);
}

int main(int argc, char **argv) {
  relax(300, 600, argc);
  relax(100, 30, argc);
  return 0;
}
#endif
