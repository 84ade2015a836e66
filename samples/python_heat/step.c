/* One step of heat conduction on an n by n plate, whose edges keep their temperature. */
void step(int n, const double *rate, const double *u, double *v) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      const int c = i * n + j;
      v[c] = u[c] + rate[c] * (u[c - n] + u[c + n] + u[c - 1] + u[c + 1] - 4 * u[c]);
    }
}
