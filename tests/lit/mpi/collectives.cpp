// Collectives move the blocks that their counts name, and nothing for a neighbour that is not there.
// RUN: %each_mpi %t 2 %s
// The array has 131072 bytes and goes up once. A step moves less than 10000.
// RUN: %moves_at_most 180000 %t/*/rank-*.json
#include <cstdio>
#include <mpi.h>
#include <vector>

constexpr int n = 128;

template <class Real> void swapColumns(std::vector<Real> &u, MPI_Datatype column, int other) {
  MPI_Request request;
  ::MPI_Irecv(&u[3], 1, column, other, 0, MPI_COMM_WORLD, &request);
  ::MPI_Send(&u[4], 1, column, other, 0, MPI_COMM_WORLD);
  ::MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank = 0, ranks = 2, periodic = 0;
  MPI_Comm line;
  MPI_Datatype cells, column;
  MPI_Init(&argc, &argv);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &periodic, 0, &line);
  MPI_Comm_rank(line, &rank);
  MPI_Type_vector(n / 4, 1, 4 * n, MPI_DOUBLE, &cells);
  MPI_Type_create_resized(cells, 0, sizeof(double), &column);
  MPI_Type_commit(&column);
  std::vector<double> u(n * n, rank);
  const std::vector<int> counts{3, 5}, places{n * n - 9, 16}, ones{1, 1}, columns{20, 90};
  // Only the first rank has a neighbour after it.
  const int sides[2] = {rank == 0 ? n * n / 2 : 4, rank == 0 ? 4 : n * n / 2}, starts[2] = {0, 0};
  for (int step = 0; step < 4; step++) {
    for (int i = 0; i < n * n; i++)
      u[i] = u[i] / 2 + i % (7 + rank);
    MPI_Gatherv(&u[n], counts[rank], MPI_DOUBLE, u.data(), counts.data(), places.data(), MPI_DOUBLE, 0, line);
    if (rank == 0)
      MPI_Scatterv(u.data(), ones.data(), columns.data(), column, &u[30], 1, column, 0, line);
    else
      MPI_Scatterv(nullptr, 0, NULL, MPI_DATATYPE_NULL, &u[30], 1, column, 0, line);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, &u[1], ones.data(), columns.data(), column, line);
    MPI_Neighbor_alltoallv(u.data(), sides, starts, MPI_DOUBLE, &u[n * n / 2], sides, starts, MPI_DOUBLE, line);
    MPI_Sendrecv_replace(u.data(), n * n, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_PROC_NULL, 0, line, MPI_STATUS_IGNORE);
    swapColumns(u, column, 1 - rank);
    if (rank == 0)
      std::printf("%a %a %a %a %a %a\n", u[17], u[n * n - 8], u[4 * n + 30], u[8 * n + 91], u[n * n / 2 + 2], u[3]);
  }
  MPI_Type_free(&cells), MPI_Type_free(&column);
  MPI_Finalize();
}
