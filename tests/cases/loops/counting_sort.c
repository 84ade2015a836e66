/* Items are sorted into cells by counters: through offsets, into rows of a fixed length, and by weight. */
#include <stdio.h>
#include <stdlib.h>

#define N 400
#define SIDE 6

static void show(const char *name, const void *data, size_t n, long result)
{
    const unsigned char *p = (const unsigned char *)data;
    unsigned long h = 1;
    while (n--) h = (h ^ *p++) * 1099511628211UL;
    printf("%s %ld %016lx\n", name, result, h);
}

int main(int argc, char **argv)
{
    static int start[SIDE * SIDE + 1], sorted[N], bucket[SIDE][SIDE][40], held[SIDE][SIDE];
    static double x[N], y[N];
    const int n = N + 1 - argc, cells = SIDE * SIDE;
    int *cell = malloc(n * sizeof *cell), *fill = calloc(cells, sizeof *fill);
    long *load = calloc(cells, sizeof *load), *place = calloc(n, sizeof *place);
    (void)argv;
    for (int p = 0; p < n; p++) {
        x[p] = p * 37 % 499 * SIDE / 499.0;
        y[p] = p * 101 % 503 * SIDE / 503.0;
        cell[p] = (int)x[p] * SIDE + (int)y[p];
    }
    for (int p = 0; p < n; p++) start[cell[p] + 1]++;
    for (int c = 0; c < cells; c++) start[c + 1] += start[c]; // @gpu
    for (int p = 0; p < n; p++) sorted[start[cell[p]] + fill[cell[p]]++] = p; // @gpu
    show("sorted", sorted, sizeof sorted, fill[7]);

    for (int p = 0; p < n; p++) {
        const int i = (int)x[p], j = (int)y[p]; // @gpu
        bucket[i][j][held[i][j]] = p;
        held[i][j]++;
    }
    show("buckets", bucket, sizeof bucket, held[2][3]);

    for (int p = n - 1; p >= 0; p--)
        if (p % 7 != 0 && x[p] > 1) {
            load[cell[p]] -= p % 5; // @gpu
            place[p] = load[cell[p]];
        }
    show("places", place, n * sizeof *place, 0);
    show("loads", load, cells * sizeof *load, 0);
    free(cell), free(fill), free(load), free(place);
    return 0;
}
