// The wrappers have MPI's own types and names, whatever macros the program defines.
// RUN: %looplift build --emulate mpicxx -flto -Werror %s -o %t 2>&1 | FileCheck %s --check-prefix=LINK
// RUN: mpirun -n 1 %t | FileCheck %s
// LINK-NOT: warning
// LINK: loop nests can run
// LINK-NOT: warning
// CHECK: 3 sends, 15
#include <cstdio>
#include <mpi.h>

static double u[1000];
static int sends;

static int countedSend(const void *buffer, int count, MPI_Datatype type, int peer, int tag,
                       MPI_Comm group) {
  ++sends;
  return MPI_Send(buffer, count, type, peer, tag, group);
}
#define MPI_Send countedSend

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < 1000; i++)
      u[i] += i;
    MPI_Request request;
    MPI_Irecv(u + 1, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request);
    MPI_Send(u + 5, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Sendrecv(u + 1, 1, MPI_DOUBLE, 0, 0, u, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
  }
  std::printf("%d sends, %g\n", sends, u[0]);
  MPI_Finalize();
}
