/* Each thread finds the least of its share, and where that is. The host merges them after the region,
   or the threads do in turn. The field must stay on the device.
   @flags -fopenmp
   @copies 60000 */
#include <omp.h>
#include <stdio.h>

#define N 2000

static double speed[N];

static int slowest_by_cells(int n, double *limit)
{
    const int team = omp_get_max_threads();
    double least_of[team];
    int where_of[team];
#pragma omp parallel firstprivate(n)
    {
        const int me = omp_get_thread_num();
        double least = *limit;
        int where = -1;
#pragma omp for
        for (int i = 0; i < n; i++)
            if (speed[i] != 0) {
                double time = 1 / speed[i]; // @gpu
                if (least > time) { least = time; where = i; }
            }
        least_of[me] = least;
        where_of[me] = where;
    }
    for (int t = 1; t < team; t++)
        if (least_of[t] < least_of[0]) { least_of[0] = least_of[t]; where_of[0] = where_of[t]; }
    *limit = least_of[0];
    return where_of[0];
}

static int greatest_in_turn(int n)
{
    double greatest = 0;
    int where = -1;
#pragma omp parallel
    {
        double own = 0;
        int at = -1;
#pragma omp for nowait
        for (int i = 0; i < n; i++)
            if (speed[i] + i * 1e-7 > own) { own = speed[i] + i * 1e-7; at = i; } // @gpu
#pragma omp critical
        if (own > greatest) { greatest = own; where = at; }
    }
    return where;
}

int main(void)
{
    for (int step = 0; step < 10; step++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) speed[i] = (i + 77 * step) * 37 % 211;
        double limit = step % 5 ? 1 : 1e-9;
        const int where = slowest_by_cells(N, &limit);
        printf("%d %a %d\n", where, limit, greatest_in_turn(N));
    }
    return 0;
}
