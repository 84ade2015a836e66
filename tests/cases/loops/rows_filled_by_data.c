/* Each column of a flat array has its own depth, and mixes until it is stable. Each ray then adds to a bin of its own
   row, which its energy picks. In the last step one ray's bin lies in the next row, so that the rays are not independent.
   @copies 250000 */
#include <stdio.h>
#include <stdlib.h>

static void mix(double *t, const int *depth, int columns, int levels)
{
    for (int c = 0; c < columns; c++) {
        int again;
        do {
            again = 0;
            for (int z = 1; z < depth[c]; z++)
                if (t[c * levels + z] > t[c * levels + z - 1] + 0.05) { /* @gpu */
                    t[c * levels + z] = t[c * levels + z - 1] = 0.5 * (t[c * levels + z] + t[c * levels + z - 1]);
                    again = 1;
                }
        } while (again);
    }
}

static void bin(double *spectrum, const double *energy, int rays, int bins)
{
    for (int r = 0; r < rays; r++)
        spectrum[r * bins + (int)energy[r]] = 0.5 * spectrum[r * bins + (int)energy[r]] + r;
}

int main(int argc, char **argv)
{
    (void)argv;
    const int n = 299 + argc, m = 7 + argc;
    double *t = malloc(n * m * sizeof *t), *spectrum = calloc(n * m, sizeof *spectrum), *energy = malloc(n * sizeof *energy);
    int *depth = malloc(n * sizeof *depth);
    for (int c = 0; c < n; c++) depth[c] = c * 5 % (m + 1);
    for (int k = 0; k < n * m; k++) t[k] = k * 37 % 23;
    mix(t, depth, n, m);
    for (int step = 0; step < 200; step++) {
        for (int r = 0; r < n; r++) energy[r] = (r + step) % m + 0.5; /* @gpu */
        if (step == 199) energy[40] = m + (41 + step) % m;
        bin(spectrum, energy, n, m);
        if (step % 100 == 0) printf("%a\n", spectrum[step]);
    }
    for (int k = 0; k < n * m; k += 7) printf("%a\n", t[k]);
    for (int k = 39 * m; k < 43 * m; k++) printf("%a\n", spectrum[k]);
    return 0;
}
