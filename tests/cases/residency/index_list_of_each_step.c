/* One loop finds each particle's cell, and others gather and count through that list. It changes in every step, so
   the host must not keep fetching it to learn which cells are used.
   @copies 300000 */

/* Traffic in bytes: 4000*20 of particles, up once and down once, is 160000. The list in every step: 80*16000 = 1280000. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    (void)argv;
    const int particles = 3999 + argc, cells = 99 + argc;
    double *x = malloc(particles * sizeof *x), *v = calloc(particles, sizeof *v);
    double *field = malloc(cells * sizeof *field);
    int *cell = malloc(particles * sizeof *cell), *visits = calloc(cells, sizeof *visits);
    for (int c = 0; c < cells; c++) field[c] = 0.001 * (c % 9 + 1);
    for (int p = 0; p < particles; p++) x[p] = 30.0 * p / particles;
    for (int step = 0; step < 80; step++) {
        for (int p = 0; p < particles; p++) cell[p] = (int)x[p];                /* @gpu */
        for (int p = 0; p < particles; p++) v[p] += field[cell[p]];             /* @gpu */
        for (int p = 0; p < particles; p++) visits[cell[p]]++;                  /* @gpu */
        for (int p = 0; p < particles; p++) x[p] += v[p];                       /* @gpu */
    }
    for (int p = 0; p < particles; p += 173) printf("%a\n", x[p]);
    for (int c = 0; c < cells; c += 3) printf("%d\n", visits[c]);
    return 0;
}
