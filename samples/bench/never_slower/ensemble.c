/* One nest that runs once: oscillators, each integrated with steps of its own length. */
#include <math.h>
#include <stdio.h>

enum { MEMBERS = 20000 };
static double position[MEMBERS];

int main(void) {
  for (int m = 0; m < MEMBERS; m++) {
    const double damping = 0.5 + 4.0 * m / MEMBERS;
    double t = 0, x = 2, v = 0;
    while (t < 30) {
      const double force = damping * (1 - x * x) * v - x, dt = 0.008 / (1 + fabs(force));
      v += dt * force;
      x += dt * v;
      t += dt;
    }
    position[m] = x;
  }
  for (int m = 0; m < MEMBERS; m += 1999)
    printf("%.17g\n", position[m]);
}
