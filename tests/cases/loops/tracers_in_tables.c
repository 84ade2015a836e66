/* Tracers move through a flow that is held in tables of rows: one with a block for each row, one over a single
   block, and one that counts from 1. Each tracer also counts its visit. Nothing but the loops uses the positions.
   @copies 350000 */
#include <stdio.h>
#include <stdlib.h>

enum { TRACERS = 2500, NX = 24, NY = 18 };
typedef struct { double x, y; } Tracer;

static void advect(int count, Tracer *t, double **u, double **v, double **drag, int **visits)
{
    for (int p = 0; p < count; p++) {
        int i = (int)t[p].x, j = (int)t[p].y;
        double fx = t[p].x - i, fy = t[p].y - j;
        t[p].x += drag[i + 1][j + 1] * ((1 - fx) * u[i][j] + fx * u[i + 1][j]); /* @gpu */
        t[p].y += drag[i + 1][j + 1] * ((1 - fy) * v[i][j] + fy * v[i][j + 1]);
        if (t[p].x >= NX - 1) t[p].x -= NX - 1;
        if (t[p].y >= NY - 1) t[p].y -= NY - 1;
        visits[i][j]++;
    }
}

int main(void)
{
    double **u = malloc(NX * sizeof *u), **v = malloc(NX * sizeof *v), **drag = (double **)malloc(NX * sizeof *drag) - 1;
    double *cells = malloc(NX * NY * sizeof *cells);
    int **visits = malloc(NX * sizeof *visits);
    for (int i = 0; i < NX; i++) {
        u[i] = malloc(NY * sizeof **u);
        visits[i] = calloc(NY, sizeof **visits);
        drag[i + 1] = (double *)malloc(NY * sizeof **drag) - 1;
        v[i] = cells + i * NY;
    }
    for (int i = 0; i < NX; i++)
        for (int j = 0; j < NY; j++) {
            u[i][j] = 0.2 + 0.03 * ((i * 3 + j) % 7);
            v[i][j] = 0.1 + 0.02 * ((i + j * 5) % 9);
            drag[i + 1][j + 1] = 1 - 0.01 * ((i + j) % 4);
        }
    Tracer *t = malloc(TRACERS * sizeof *t);
    for (int p = 0; p < TRACERS; p++) t[p] = (Tracer){3 + p % 50 * 0.1, 2 + p / 50 * 0.1};
    for (int step = 0; step < 60; step++) advect(TRACERS, t, u, v, drag, visits);
    for (int p = 0; p < TRACERS; p += 111) printf("%a %a\n", t[p].x, t[p].y);
    for (int i = 0; i < NX; i++) printf("%d\n", visits[i][i % NY]);
    return 0;
}
