/* The heat equation on a periodic cube, cut into one block for each rank: heat [N [STEPS]] */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* A block has a layer of ghost cells all round. */
#define AT(u, i, j, k) u[((size_t)(i) * (ny + 2) + (j)) * (nz + 2) + (k)]

/* One side of the block. */
struct side {
    int neighbour;
    MPI_Datatype edge, ghosts;
};

/* The cells whose index along an axis is `index`, without the ghosts along the other axes. */
static MPI_Datatype layer(const int cells[3], int axis, int index)
{
    int whole[3], part[3], start[3];
    for (int a = 0; a < 3; a++) {
        whole[a] = cells[a] + 2;
        part[a] = a == axis ? 1 : cells[a];
        start[a] = a == axis ? index : 1;
    }
    MPI_Datatype type;
    MPI_Type_create_subarray(3, whole, part, start, MPI_ORDER_C, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

static void exchange_halos(double *u, const struct side sides[6], MPI_Comm grid)
{
    MPI_Request requests[12];
    MPI_Status statuses[12];
    for (int s = 0; s < 6; s++)
        MPI_Irecv(u, 1, sides[s].ghosts, sides[s].neighbour, s ^ 1, grid, &requests[s]);
    for (int s = 0; s < 6; s++)
        MPI_Isend(u, 1, sides[s].edge, sides[s].neighbour, s, grid, &requests[6 + s]);
    MPI_Waitall(12, requests, statuses);
}

static void diffuse(const double *u, double *next, int nx, int ny, int nz)
{
    for (int i = 1; i <= nx; i++)
        for (int j = 1; j <= ny; j++)
            for (int k = 1; k <= nz; k++)
                AT(next, i, j, k) = 0.25 * AT(u, i, j, k) +
                                    0.125 * (AT(u, i - 1, j, k) + AT(u, i + 1, j, k) +
                                             AT(u, i, j - 1, k) + AT(u, i, j + 1, k) +
                                             AT(u, i, j, k - 1) + AT(u, i, j, k + 1));
}

int main(int argc, char **argv)
{
    int rank, ranks, blocks[3] = {0, 0, 0}, periodic[3] = {1, 1, 1}, place[3];
    MPI_Comm grid;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 3, blocks);
    MPI_Cart_create(MPI_COMM_WORLD, 3, blocks, periodic, 0, &grid);
    MPI_Comm_rank(grid, &rank);
    MPI_Cart_coords(grid, rank, 3, place);
    int n = argc > 1 ? atoi(argv[1]) : 256;
    int steps = argc > 2 ? atoi(argv[2]) : 1000;

    int first[3], cells[3];
    for (int a = 0; a < 3; a++) {
        first[a] = n * place[a] / blocks[a];
        cells[a] = n * (place[a] + 1) / blocks[a] - first[a];
    }
    struct side sides[6];
    for (int a = 0; a < 3; a++) {
        int below, above;
        MPI_Cart_shift(grid, a, 1, &below, &above);
        sides[2 * a] = (struct side){below, layer(cells, a, 1), layer(cells, a, 0)};
        sides[2 * a + 1] = (struct side){above, layer(cells, a, cells[a]), layer(cells, a, cells[a] + 1)};
    }

    int nx = cells[0], ny = cells[1], nz = cells[2], x = first[0], y = first[1], z = first[2];
    double *u = calloc((size_t)(nx + 2) * (ny + 2) * (nz + 2), sizeof *u);
    double *next = calloc((size_t)(nx + 2) * (ny + 2) * (nz + 2), sizeof *next);
    for (int i = 1; i <= nx; i++)
        for (int j = 1; j <= ny; j++)
            for (int k = 1; k <= nz; k++)
                AT(u, i, j, k) = ((x + i) * 7 + (y + j) * 3 + z + k) % 11;

    for (int step = 0; step < steps; step++) {
        exchange_halos(u, sides, grid);
        diffuse(u, next, nx, ny, nz);
        double *old = u;
        u = next;
        next = old;
    }

    double hottest = 0, overall;
    for (int i = 1; i <= nx; i++)
        for (int j = 1; j <= ny; j++)
            for (int k = 1; k <= nz; k++)
                if (AT(u, i, j, k) > hottest)
                    hottest = AT(u, i, j, k);
    MPI_Reduce(&hottest, &overall, 1, MPI_DOUBLE, MPI_MAX, 0, grid);
    if (rank == 0)
        printf("after %d steps the hottest cell is at %.17g\n", steps, overall);

    free(u);
    free(next);
    for (int s = 0; s < 6; s++) {
        MPI_Type_free(&sides[s].edge);
        MPI_Type_free(&sides[s].ghosts);
    }
    MPI_Comm_free(&grid);
    MPI_Finalize();
    return 0;
}
