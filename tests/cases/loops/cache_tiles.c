// Loops blocked for the cache by hand, with tiles that do not divide the grid.
#include <stdio.h>
#include <stdlib.h>

#define LEAST(a, b) ((a) < (b) ? (a) : (b))

static void ramp(float *u, int cells)
{
    for (int block = 0; block < (cells + 7) / 8; block++) {
        int end = (block + 1) * 8 > cells ? cells : (block + 1) * 8;
        for (int at = block * 8; at < end; at++)
            u[at] = 1.0f / (1 + at % 19); // @gpu
    }
}

static void smooth(float *v, const float *u, int n, int tile)
{
    for (int jj = 1; jj < n - 1; jj += tile)
        for (int ii = 1; ii < n - 1; ii += tile)
            for (int j = jj; j < LEAST(jj + tile, n - 1); j++)
                for (int i = ii; i < LEAST(ii + tile, n - 1); i++)
                    v[j * n + i] = 0.5f * (u[j * n + i - 1] + u[(j + 1) * n + i]); // @gpu
}

static void damp(float *u, const float *v, int n)
{
    for (int jj = 0; jj < n; jj += 16)
        for (int ii = 0; ii < n; ii += 16)
            for (int j = jj; j < jj + 16 && j < n; j++)
                for (int i = ii; i < ii + 16 && i < n; i++)
                    u[j * n + i] = 0.75f * u[j * n + i] + v[i * n + j]; // @gpu
}

int main(int argc, char **argv)
{
    const int n = 98 + argc;
    float *u = calloc(n * n, sizeof *u), *v = calloc(n * n, sizeof *v);
    (void)argv;
    ramp(u, n * n);
    for (int step = 0; step < 4; step++) {
        smooth(v, u, n, 11 + argc);
        damp(u, v, n);
    }
    for (int at = 0; at < n * n; at += 83)
        printf("%.9g\n", u[at]);
    free(u);
    free(v);
    return 0;
}
