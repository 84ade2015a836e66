/* The heat equation on a cube, cut into slabs along its first index: heat [N [STEPS]] */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define AT(u, i, j, k) u[((size_t)(i) * n + (j)) * n + (k)]

static void exchange_halos(double *u, int planes, int n, int below, int above)
{
    MPI_Request requests[4];
    MPI_Irecv(&AT(u, 0, 0, 0), n * n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&AT(u, planes + 1, 0, 0), n * n, MPI_DOUBLE, above, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(&AT(u, planes, 0, 0), n * n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(&AT(u, 1, 0, 0), n * n, MPI_DOUBLE, below, 1, MPI_COMM_WORLD, &requests[3]);
    MPI_Status statuses[4];
    MPI_Waitall(4, requests, statuses);
}

static void diffuse(const double *u, double *next, int planes, int n)
{
    for (int i = 1; i <= planes; i++)
        for (int j = 1; j < n - 1; j++)
            for (int k = 1; k < n - 1; k++)
                AT(next, i, j, k) = 0.25 * AT(u, i, j, k) +
                                    0.125 * (AT(u, i - 1, j, k) + AT(u, i + 1, j, k) +
                                             AT(u, i, j - 1, k) + AT(u, i, j + 1, k) +
                                             AT(u, i, j, k - 1) + AT(u, i, j, k + 1));
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int n = argc > 1 ? atoi(argv[1]) : 256;
    int steps = argc > 2 ? atoi(argv[2]) : 1000;
    int first = n * rank / ranks;
    int planes = n * (rank + 1) / ranks - first;
    int below = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int above = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;

    double *u = calloc((size_t)(planes + 2) * n * n, sizeof *u);
    double *next = calloc((size_t)(planes + 2) * n * n, sizeof *next);
    for (int i = 1; i <= planes; i++)
        for (int j = 1; j < n - 1; j++)
            for (int k = 1; k < n - 1; k++)
                AT(u, i, j, k) = ((first + i) * 7 + j * 3 + k) % 11;

    for (int step = 0; step < steps; step++) {
        exchange_halos(u, planes, n, below, above);
        diffuse(u, next, planes, n);
        double *old = u;
        u = next;
        next = old;
    }

    double hottest = 0, overall;
    for (int i = 1; i <= planes; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                if (AT(u, i, j, k) > hottest)
                    hottest = AT(u, i, j, k);
    MPI_Reduce(&hottest, &overall, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("after %d steps the hottest cell is at %.17g\n", steps, overall);

    free(u);
    free(next);
    MPI_Finalize();
    return 0;
}
