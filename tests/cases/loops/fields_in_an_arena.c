/* A particle code whose arrays are all cut from one block. Its fields have ghost cells in front, and the beam
   spreads, so that the cells in use are only found out step by step. Charge is deposited beside the fields.
   @copies 400000 */
#include <stdio.h>
#include <stdlib.h>

enum { PARTICLES = 3000, CELLS = 200, GHOSTS = 40 };

static double *arena;
static double *take(int count) { return (arena += count) - count; }

static void advance(int count, double *x, double *v, const double *field, double *charge)
{
    for (int p = 0; p < count; p++) {
        int cell = (int)(x[p] + GHOSTS) - GHOSTS;
        double share = x[p] - cell;
        v[p] += 0.05 * ((1 - share) * field[cell] + share * field[cell + 1]); /* @gpu */
        x[p] += v[p];
        charge[cell] += 1 - share;
        charge[cell + 1] += share;
    }
}

int main(void)
{
    double *block = arena = calloc(2 * PARTICLES + 2 * (CELLS + GHOSTS), sizeof *arena);
    double *x = take(PARTICLES), *field = take(CELLS + GHOSTS) + GHOSTS;
    double *charge = take(CELLS + GHOSTS) + GHOSTS, *v = take(PARTICLES);
    for (int c = -GHOSTS; c < CELLS; c++) field[c] = 0.01 * ((c + GHOSTS) % 16 - 7.5);
    for (int p = 0; p < PARTICLES; p++) {
        x[p] = 20 + 10.0 * p / PARTICLES;
        v[p] = p % 3 ? 2.1 : -0.8;
    }
    for (int step = 0; step < 60; step++) advance(PARTICLES, x, v, field, charge);
    for (int p = 0; p < PARTICLES; p += 199) printf("%a %a\n", x[p], v[p]);
    for (int c = -GHOSTS; c < CELLS; c += 7) printf("%a\n", charge[c]);
    free(block);
    return 0;
}
