// Local arrays stay on the device while they live, unless a jump could bypass their announcement.
// RUN: %same_output %t gcc -O1 %s
// RUN: %looplift report --dump=guards %s | FileCheck %s --implicit-check-not=ANNOUNCE
#include <stdio.h>

static void relax(int n, double *u) {
  for (int i = 0; i < n; i++)
    u[i] = u[i] / 2 + i;
}

static void clear(int n, double *u) {
  for (int i = 0; i < n; i++)
    u[i] = 0;
}

static double run(int n) {
  // CHECK: ANNOUNCE(sized, 0)
  double sized[n];
  clear(n, sized);
  if (n > 20)
    goto late;
  double bypassed[30];
  relax(n, sized);
late:
  clear(30, bypassed);
  relax(30, bypassed);
  relax(n, sized);
  __asm__ volatile("" : "+m"(sized[2]));
  return sized[2] + bypassed[3];
}

int main(void) {
  for (int n = 10; n < 40; n += 7)
    printf("%g\n", run(n));
}
