// Ghost cells of a periodic grid are filled from a cell that a remainder finds, more than once round.
// @copies 200000

// Traffic in bytes: arrays 2*44*41*8 = 28864, up once and down once.
// Copying each step: 60*2*14432 = 1731840.
#include <stdio.h>
#include <stdlib.h>

static int inside(int at, int cells) { return (at + 2 * cells - 2) % cells + 2; }

static void step(double *u, double *v, int nx, int ny)
{
    const int width = nx + 4;
    for (int y = 0; y < ny + 4; y++)
        for (int g = 0; g < 2; g++) {
            u[y * width + g] = u[inside(y, ny) * width + inside(g, nx)]; // @gpu
            u[y * width + nx + 2 + g] = u[inside(y, ny) * width + inside(nx + 2 + g, nx)];
        }
    for (int x = 0; x < width; x++)
        for (int g = 0; g < 2; g++) {
            u[g * width + x] = u[inside(g, ny) * width + inside(x, nx)]; // @gpu
            u[(ny + 2 + g) * width + x] = u[inside(ny + 2 + g, ny) * width + inside(x, nx)];
        }
    for (int y = 2; y < ny + 2; y++)
        for (int x = 2; x < nx + 2; x++)
            v[y * width + x] = 0.5 * u[y * width + x - 2] + 0.25 * (u[(y + 2) * width + x] + u[(y - 1) * width + x + 1]); // @gpu
}

int main(int argc, char **argv)
{
    const int nx = 39 + argc, ny = 37, cells = (nx + 4) * (ny + 4);
    double *u = calloc(cells, sizeof *u), *v = calloc(cells, sizeof *v);
    (void)argv;
    for (int at = 0; at < cells; at++)
        u[at] = at % 23;
    for (int n = 0; n < 30; n++) {
        step(u, v, nx, ny);
        step(v, u, nx, ny);
    }
    for (int at = 0; at < cells; at += 29)
        printf("%.17g\n", u[at]);
    free(u);
    free(v);
    return 0;
}
