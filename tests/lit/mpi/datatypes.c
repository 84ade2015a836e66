// Each kind of datatype, in each kind of call, names the same bytes for looplift as for MPI.
// RUN: %each_mpi %t 1 %s
// The array has 262144 bytes, and comes back once. Each of 12 * 8 * 3 messages has 192.
// RUN: %moves_at_most 420000 %t/*/rank-*.json
#include <mpi.h>
#include <stdio.h>

enum { HALF = 16384, CELLS = 24, KINDS = 12, WAYS = 8, MIDDLE = HALF / 2 };
static double u[2 * HALF];

// Of CELLS numbers, within MIDDLE of its address.
static MPI_Datatype make(int kind) {
  const int lengths[4] = {7, 0, 1, 16}, places[4] = {900, 5, -4000, 300};
  const int sizes[3] = {9, 20, 30}, parts[3] = {4, 3, 2}, starts[3] = {1, 7, 27};
  const MPI_Aint bytes[4] = {8 * 7000, -8 * 50, 8 * 1000, -8 * 6000};
  const int members[2] = {2, 4};
  MPI_Datatype type, inner, both[2];
  MPI_Type_vector(5, 2, 41, MPI_DOUBLE, &inner);
  both[0] = inner, both[1] = MPI_DOUBLE;
  switch (kind) {
  case 0: MPI_Type_vector(CELLS, 1, 301, MPI_DOUBLE, &type); break;
  case 1: MPI_Type_create_hvector(8, 3, -8 * 900, MPI_DOUBLE, &type); break;
  case 2: MPI_Type_indexed(4, lengths, places, MPI_DOUBLE, &type); break;
  case 3: MPI_Type_create_hindexed(4, lengths, bytes, MPI_DOUBLE, &type); break;
  case 4: MPI_Type_create_indexed_block(4, 6, places, MPI_DOUBLE, &type); break;
  case 5: MPI_Type_create_hindexed_block(4, 6, bytes, MPI_DOUBLE, &type); break;
  case 6: MPI_Type_create_struct(2, members, bytes, both, &type); break;
  case 7: MPI_Type_create_subarray(3, sizes, parts, starts, MPI_ORDER_C, MPI_DOUBLE, &type); break;
  case 8: MPI_Type_create_subarray(3, sizes, parts, starts, MPI_ORDER_FORTRAN, MPI_DOUBLE, &type); break;
  case 9: // Four columns of a matrix, which interleave.
    MPI_Type_vector(6, 1, 1000, MPI_DOUBLE, &both[0]);
    MPI_Type_create_resized(both[0], 0, 16, &both[1]);
    MPI_Type_contiguous(4, both[1], &type);
    MPI_Type_free(&both[0]), MPI_Type_free(&both[1]);
    break;
  case 10:
    both[0] = make(2);
    MPI_Type_dup(both[0], &type);
    MPI_Type_free(&both[0]);
    break;
  default: MPI_Type_contiguous(CELLS, MPI_DOUBLE, &type);
  }
  MPI_Type_free(&inner);
  MPI_Type_commit(&type);
  return type;
}

static void exchange(int way, MPI_Datatype out, MPI_Datatype in, MPI_Comm ring) {
  double *const from = u + MIDDLE, *const to = u + HALF + MIDDLE;
  const int one = 1, zero = 0;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  int done = 0, indices[2], position = 0;
  char packed[512];
  if (way == 0) {
    MPI_Sendrecv(from, 1, out, 0, 0, to, 1, in, 0, 0, ring, MPI_STATUS_IGNORE);
  } else if (way == 1) {
    MPI_Irecv(to, 1, in, MPI_ANY_SOURCE, 0, ring, &requests[0]);
    MPI_Ssend(from, 1, out, 0, 0, ring);
    MPI_Waitany(1, requests, indices, MPI_STATUS_IGNORE);
  } else if (way == 2) {
    MPI_Isend(from, 1, out, 0, 0, ring, &requests[0]);
    MPI_Irecv(to, 1, in, 0, 0, ring, &requests[1]);
    while (done != MPI_UNDEFINED)
      MPI_Testsome(2, requests, &done, indices, statuses);
  } else if (way == 3) {
    MPI_Send_init(from, 1, out, 0, 0, ring, &requests[0]);
    MPI_Recv_init(to, 1, in, 0, 0, ring, &requests[1]);
    MPI_Startall(2, requests);
    while (!done)
      MPI_Testall(2, requests, &done, statuses);
    MPI_Request_free(&requests[0]), MPI_Request_free(&requests[1]);
  } else if (way == 4) {
    MPI_Pack(from, 1, out, packed, sizeof packed, &position, ring);
    MPI_Unpack(packed, position, &done, to, 1, in, ring);
  } else if (way == 5) {
    MPI_Alltoallw(from, &one, &zero, &out, to, &one, &zero, &in, ring);
  } else if (way == 6) {
    MPI_Igatherv(from, 1, out, to, &one, &zero, in, 0, ring, &requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  } else {
    MPI_Neighbor_alltoallw(from, &one, (MPI_Aint[]){0}, &out, u, &one, (MPI_Aint[]){8 * (to - u)}, &in, ring);
  }
}

int main(int argc, char **argv) {
  const int self = 0, weight = 1;
  MPI_Comm ring;
  MPI_Init(&argc, &argv);
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &self, &weight, 1, &self, &weight, MPI_INFO_NULL, 0, &ring);
  for (int i = 0; i < 2 * HALF; i++)
    u[i] = i;
  for (int kind = 0; kind < KINDS; kind++)
    for (int way = 0; way < WAYS; way++)
      for (int step = 0; step < 3; step++) {
        // Their handles come back for other types.
        MPI_Datatype out = make(kind), in = make((kind + way + 1) % KINDS);
        exchange(way, out, in, ring);
        MPI_Type_free(&out), MPI_Type_free(&in);
        // Only the ends change, but all that lies between them becomes newer on the device.
        for (int i = 0; i < 64; i++)
          u[i * ((2 * HALF - 1) / 63)] += 1;
      }
  unsigned long hash = 0;
  for (int i = 0; i < 2 * HALF; i++)
    hash = hash * 31 + (unsigned long)u[i];
  printf("%lx\n", hash);
  MPI_Comm_free(&ring);
  MPI_Finalize();
}
