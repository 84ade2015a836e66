// Non-blocking exchanges of rows and of strided columns, with kernels between the calls and the wait.
// RUN: %each_mpi %t 2 %s
#include <mpi.h>
#include <stdio.h>

enum { N = 24 };
static double u[N][N], v[N][N];

int main(int argc, char **argv) {
  int rank;
  MPI_Datatype column;
  MPI_Request requests[4];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_vector(N - 2, 1, N, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  for (int step = 0; step < 6; step++) {
    MPI_Irecv(u[0], N, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&u[1][0], 1, column, 1 - rank, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(v[N - 2], N, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(&v[1][N - 2], 1, column, 1 - rank, 1, MPI_COMM_WORLD, &requests[3]);
    for (int i = 1; i < N; i++)
      for (int j = 1; j < N; j++)
        u[i][j] = v[i][j] / 2 + i + j * rank;
    MPI_Wait(&requests[3], MPI_STATUS_IGNORE);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    for (int i = 1; i < N; i++)
      for (int j = 1; j < N; j++)
        v[i][j] = u[i - 1][j] + u[i][j - 1] / 4;
  }
  MPI_Allreduce(MPI_IN_PLACE, v[1], N, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  MPI_Gather(v[5], N, MPI_DOUBLE, u[2], N, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%.17g %.17g %.17g %.17g\n", v[1][1], v[7][1], v[9][9], u[3][4]);
  MPI_Finalize();
}
