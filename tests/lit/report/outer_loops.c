// A loop over a grid that stays on the host is named with its own cause, also round launches. A time
// loop is not.
// RUN: %looplift report %s | grep remark > %t
// RUN: FileCheck %s --implicit-check-not='stays on the host' < %t
// RUN: not grep too-small %t

static void scale(int n, double *out, double by) {
  for (int s = 0; s < n; s++) out[s] *= by;
}

// CHECK-DAG: outer_loops.c:[[@LINE+2]]:{{.*}}stays on the host: {{.*}}'long double', so the nests within are launched in each iteration
void through_a_call(int n, double ***f) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      const double by = (long double)i / j;
      scale(n, f[i][j], by);
    }
}

// CHECK-DAG: outer_loops.c:[[@LINE+2]]:{{.*}}stays on the host: 'start' carries {{.*}} launched n - 2 times
void stripes(int n, double **u, int start) {
  for (int r = 1; r < n - 1; r++, start = (start * start + 1) % 5)
    for (int c = start; c < n; c += 5) u[r][c] *= 0.5;
}

// CHECK-DAG: outer_loops.c:[[@LINE+2]]:{{.*}}stays on the host: {{.*}} for another value of 'cell' [dependence]
void chain(int n, double (*u)[2], const double *gain) {
  for (int cell = 1; cell < n; cell++)
    for (int part = 0; part < 2; part++) u[cell][part] += gain[part] * u[cell - 1][part];
}

// CHECK-DAG: outer_loops.c:[[@LINE+4]]:{{.*}}stays on the host: 'lag' carries
void settle(int n, double (*t)[n], int passes) {
  for (int pass = 0; pass < passes; pass++) {
    double lag = 0;
    for (int r = 1; r < n - 1; r++)
      for (int c = 1; c < n - 1; c++) t[r][c] = lag = 0.5 * lag + t[r][c];
    if (lag < 1e-9) break;
  }
}

void steps(int n, double (*u)[n], int count) {
  for (int step = 0; step < count; step++)
    for (int i = 1; i < n - 1; i++) u[1 - step % 2][i] = u[step % 2][i - 1] + u[step % 2][i + 1];
}
