/* Four nests that look independent and are not: a triangular inner loop under a serial one, a load
   repeated round a store through an equal pointer, one cell shared by two names and many threads,
   and a read that runs past its row before a neighbouring nest writes there. */
#include <stdio.h>
enum { N = 37 };
static double x[N * N + 8], y[N][N], z[N * N + 8];
static int marks[N];
static void triangle(int n) {
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) x[j] = x[j] * 0.5 + y[i][j];
}
static void reread(int n, int *p, int *q, double *out) {
    for (int i = 0; i < n; i++) {
        int old = p[i];
        q[i] = 50;
        if (p[i] != old) out[i] = 9;
    }
}
static void shared_cell(int n, double *p, const double *q, double *out) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            if (j == 3) p[i] = 77;
            out[i * n + j] = q[i];
        }
}
static void past_the_row(int n, int width, double *p, double *out) {
    for (int i = 0; i < n - 2; i++)
        for (int j = 0; j < width; j++) out[i * width + j] = p[i * n + j];
    for (int i = 0; i < n - 2; i++)
        for (int j = 0; j < width; j++)
            if (j < n) p[i * n + j] = -1 - i;
}
static void show(void) {
    double sum = 0;
    for (int c = 0; c < N * N; c++) sum = 0.99 * sum + x[c] + 3 * z[c];
    printf("%a\n", sum);
}
int main(int argc, char **argv) {
    int n = N - 1 + argc;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) x[i * n + j] = y[i][j] = (i * 7 + j * j) % 31; // @gpu
    triangle(n), show();
    reread(n, marks, marks, z + N * N - N), show();
    shared_cell(n, x, x, z), show();
    past_the_row(n, n + 2, x, z), show();
    return 0;
}
