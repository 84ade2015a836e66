// One parallel region holds the time loop. Its threads swap their own copies of the pointers, one
// of them feeds a source and prints, and a loop without a barrier ends each step.
// @flags -fopenmp
// @copies 400000

// Traffic in bytes: arrays 3*48*40*8 = 46080, up once and down once; a cell each way a step.
// Copying each step: 120*2*46080 = 11059200.
#include <stdio.h>
#include <stdlib.h>

static void diffuse(double *first, double *second, double *dose, int rows, int columns, int steps)
{
    double total = 0;
#pragma omp parallel default(none) shared(first, second, dose, rows, columns, steps, total)
    {
        double *now = first, *next = second;
        int step = 0;
        do {
#pragma omp single
            now[rows / 2 * columns + 7] += 1.0 / (step + 1);
#pragma omp for
            for (int i = 1; i < rows - 1; i++)
                for (int j = 1; j < columns - 1; j++) {
                    int at = i * columns + j;
                    next[at] = 0.2 * (now[at] + now[at - 1] + now[at + 1] + now[at - columns] + now[at + columns]); // @gpu
                }
            double *spare = now;
            now = next;
            next = spare;
#pragma omp for nowait
            for (int at = 0; at < rows * columns; at++)
                dose[at] += now[at]; // @gpu
#pragma omp barrier
#pragma omp master
            if (step % 30 == 0) {
                total += dose[rows / 2 * columns + 9];
                printf("step %d: %.17g\n", step, total);
            }
            step++;
        } while (step < steps);
    }
}

int main(void)
{
    const int rows = 48, columns = 40;
    double *first = calloc(rows * columns, sizeof *first);
    double *second = calloc(rows * columns, sizeof *second);
    double *dose = calloc(rows * columns, sizeof *dose);
    diffuse(first, second, dose, rows, columns, 120);
    for (int at = 0; at < rows * columns; at += 37)
        printf("%.17g %.17g\n", first[at], dose[at]);
    free(first);
    free(second);
    free(dose);
    return 0;
}
