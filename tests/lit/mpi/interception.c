// Requests are intercepted only if no unseen code can wait for one.
// RUN: env CC=mpicc %looplift report --dump=guards %s | FileCheck %s --check-prefixes=CHECK,CLOSED
// RUN: env CC=mpicc %looplift report --dump=guards %s -- -DPROFILED | FileCheck %s --check-prefixes=CHECK,OPEN
#include <mpi.h>
#include <stdio.h>

enum { N = 64 };
static double u[N][N];

int main(int argc, char **argv) {
  MPI_Datatype column;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Type_vector(N, 1, N, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  for (int step = 0; step < 4; step++) {
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        u[i][j] += i - j;
    // CLOSED: MESSAGE("{{.*}}: MPI_Irecv", 8)
    // OPEN: FROM({{.*}}, KEEP_WRITING, 1) u
    // OPEN: MPI_PEER
    MPI_Irecv(u, 1, column, 0, 0, MPI_COMM_SELF, &request);
    // CHECK: MESSAGE("{{.*}}: MPI_Send", 0)
    MPI_Send(&u[0][1], 1, column, 0, 0, MPI_COMM_SELF);
#ifdef PROFILED
    PMPI_Wait(&request, MPI_STATUS_IGNORE);
#else
    MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
  }
  printf("%g\n", u[5][0]);
  MPI_Finalize();
}
