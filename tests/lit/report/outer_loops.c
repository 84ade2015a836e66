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
  for (int r = 1; r < n - 1; start = (start + (u[r][0] > 0)) % 5, r++)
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

struct block { int n, halo; double *u, *history; };

static void halve(struct block *one, double *change) {
  for (int i = one->halo; i < one->n; i++)
    for (int j = one->halo; j < one->n; j++) *change += one->u[i * one->n + j] *= 0.5;
}

// The time loop keeps a record of each step, and the grid's loops start at a member.
void converge(int blocks, struct block *all, int most) {
  for (int step = 0; step < most; step++) {
    double change = 0;
    // CHECK-DAG: outer_loops.c:[[@LINE+1]]:{{.*}}threads over b{{.*}}; with under 32 threads, the nests within
    for (int b = 0; b < blocks; b++) halve(&all[b], &change);
    for (int b = 0; b < blocks; b++) all[b].history[step] = change;
    if (change < 1e-9) break;
  }
}

// CHECK-DAG: outer_loops.c:[[@LINE+2]]:{{.*}}stays on the host: all values of 'i' share the cells of 'weight[m]'
void weigh(int n, double *u, const int *side, double *weight) {
  for (int i = 0; i < n; i++) {
    if (u[i] > 0)
      for (int m = 0; m < 4; m++) weight[m] = u[i] / (m + 1);
    u[i] *= weight[side[i] & 3];
  }
}
