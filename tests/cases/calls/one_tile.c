/* A loop over tiles calls a routine that holds the real nest, and there is only one tile. */
#include <stdio.h>
#include <stdlib.h>

static void relax(double *u, int nx, int ny)
{
    for (int i = 0; i < nx; i++)
        for (int j = 0; j < ny; j++)
            u[i * ny + j] = 0.9 * u[i * ny + j] + i - j; // @gpu
}

int main(int argc, char **argv)
{
    int tiles = argc, nx = 13 * argc, ny = 37 * argc;
    double *u = calloc(tiles * nx * ny, sizeof *u);
    for (int step = 0; step < 3; step++) {
        for (int tile = 0; tile < tiles; tile++) relax(u + tile * nx * ny, nx, ny);
        printf("%a\n", u[100]);
    }
    free(u);
    return 0;
}
