/* Eight ranks with small strips of a plate, which exchange their edges in every step. */
#include <mpi.h>
#include <stdio.h>

enum { ROWS = 128, COLUMNS = 1024, STEPS = 12000 };
static double plates[2][ROWS + 2][COLUMNS];

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int above = (rank + 1) % ranks, below = (rank + ranks - 1) % ranks;
  for (int i = 0; i < ROWS + 2; i++)
    for (int j = 0; j < COLUMNS; j++)
      plates[0][i][j] = (i * j + rank) % 17;
  for (int step = 0; step < STEPS; step++) {
    double(*now)[COLUMNS] = plates[step % 2], (*next)[COLUMNS] = plates[1 - step % 2];
    MPI_Sendrecv(now[ROWS], COLUMNS, MPI_DOUBLE, above, 0, now[0], COLUMNS, MPI_DOUBLE, below, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(now[1], COLUMNS, MPI_DOUBLE, below, 1, now[ROWS + 1], COLUMNS, MPI_DOUBLE, above,
                 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 1; i <= ROWS; i++)
      for (int j = 1; j < COLUMNS - 1; j++)
        next[i][j] = 0.25 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]);
  }
  if (rank == 0)
    printf("%.17g\n", plates[0][3][500]);
  MPI_Finalize();
}
