// A subscript that a field's sign chose keeps its bounds after a store, so it needs no inspector.
// RUN: %looplift report --dump=kernels %s -- | FileCheck %s
// RUN: %same_output %t gcc -O1 %s
// CHECK: heat.touch(ll::Read, ll::Possible,
#include <stdio.h>

static void advect(int n, const double *wind, const double *mass, const double *heat, double *flux,
                   double *heatFlux) {
  for (int i = 1; i < n; i++) {
    int donor;
    if (wind[i] > 0)
      donor = i - 1;
    else
      donor = i;
    flux[i] = wind[i] * mass[donor];
    heatFlux[i] = flux[i] * heat[donor];
  }
}

int main(void) {
  static double wind[99], mass[99], heat[99], flux[99], heatFlux[99];
  for (int step = 0; step < 2; step++) {
    for (int i = 0; i < 99; i++) {
      wind[i] = i % 5 - 2;
      mass[i] = i - 30;
      heat[i] = i * i;
    }
    // The second time, the store changes the sign that was tested.
    advect(99, wind, mass, heat, step == 0 ? flux : wind, heatFlux);
    for (int i = 0; i < 99; i++)
      printf("%g\n", heatFlux[i]);
  }
  return 0;
}
