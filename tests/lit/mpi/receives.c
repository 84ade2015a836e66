// A receive that goes straight to the device leaves the memory that the plain build's does.
// RUN: %each_mpi %t 1 %s
// RUN: cat %t/*/rank-*.json | FileCheck %s
// CHECK: "cause": "{{.*}}: MPI_Irecv",{{[^}]*}}"bytes_to_device": {{[1-9]}}
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 40, STEPS = 6 };
static double u[N][N], v[N][N], **rows;
static struct particle { double x; int id; double spare[3]; } p[4 * N];
static MPI_Datatype column, half, tagged;
#define world MPI_COMM_WORLD

static void stir(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      v[i][j] = u[i][j] / 2 + u[N - 1 - i][N - 1 - j] / 4 + i * j;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      u[i][j] = v[i][j];
}

static void interior(void) {
  for (int i = 1; i < N - 1; i++)
    for (int j = 2; j < N - 2; j++)
      u[i][j] += 1;
}

// The host reads what has arrived, and what has not.
static void show(const char *what) { printf("%s %a %a %a\n", what, u[0][0], u[N / 4][0], u[N - 1][0]); }

static void shorter_than_buffer(int step) {
  MPI_Status status;
  int count;
  MPI_Sendrecv(&u[0][7], 1, step % 3 ? column : half, 0, 0, u, 1, column, 0, 0, world, &status);
  MPI_Get_elements(&status, column, &count);
  MPI_Sendrecv(v[3], step, MPI_DOUBLE, 0, 0, u[9], N, MPI_DOUBLE, 0, 0, world, MPI_STATUS_IGNORE);
  printf("%d\n", count);
}

// Kernels write the array while it is being received into, and in one step it leaves the device.
static void overlapped(int step) {
  MPI_Request requests[2];
  MPI_Irecv(u, 1, column, 0, 0, world, &requests[0]);
  MPI_Isend(&u[0][1], 1, column, 0, 0, world, &requests[1]);
  interior();
  if (step == 3)
    __asm__ volatile("" ::: "memory");
  MPI_Waitall(2, requests, (MPI_Status[2]){0});
}

static void cancelled(int step) {
  MPI_Request request;
  MPI_Irecv(u, 1, column, 0, 0, world, &request);
  if (step % 2)
    MPI_Cancel(&request);
  else
    MPI_Send(&v[0][5], 1, column, 0, 0, world);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void freed_send(int step) {
  MPI_Request request;
  MPI_Issend(&v[0][step], 1, column, 0, 0, world, &request);
  MPI_Request_free(&request);
  MPI_Recv(u, 1, column, 0, 0, world, MPI_STATUS_IGNORE);
}

// No kernel writes an `int`, so the host reads `id` without a guard.
static void members(int step) {
  for (int i = 0; i < 4 * N; i++)
    p[i].x += i;
  MPI_Sendrecv(&p[2 * N + step], 8, tagged, 0, 0, &p[4].x, 8, tagged, 0, 0, world, MPI_STATUS_IGNORE);
  printf("%d\n", p[5].id);
}

// Each row is allocated by itself, and kernels only read the ghost cells.
static void separate_rows(int step) {
  MPI_Aint out[N], in[N];
  MPI_Datatype edge, ghosts;
  for (int i = 0; i < N; i++)
    for (int j = 1; j < N; j++)
      rows[i][j] += rows[i][0] / 2 + i + step;
  for (int i = 0; i < N; i++)
    MPI_Get_address(&rows[i][N - 1], &out[i]), MPI_Get_address(rows[N - 1 - i], &in[i]);
  MPI_Type_create_hindexed_block(N, 1, out, MPI_DOUBLE, &edge);
  MPI_Type_create_hindexed_block(N, 1, in, MPI_DOUBLE, &ghosts);
  MPI_Type_commit(&edge), MPI_Type_commit(&ghosts);
  MPI_Sendrecv(MPI_BOTTOM, 1, edge, 0, 0, MPI_BOTTOM, 1, ghosts, 0, 0, world, MPI_STATUS_IGNORE);
  MPI_Type_free(&edge), MPI_Type_free(&ghosts);
  printf("%a\n", rows[3][0]);
}

// The request is lost, but the send does not return before the data have arrived.
static void never_awaited(int step) {
  MPI_Request request;
  MPI_Irecv(&u[0][0], 1, half, 0, 0, world, &request);
  MPI_Ssend(&v[step][3], 1, half, 0, 0, world);
}

#define REPEAT(exchange)                                                                           \
  for (int step = 0; step < STEPS; step++) {                                                       \
    stir();                                                                                        \
    exchange(step);                                                                                \
    if (step > 2)                                                                                  \
      show(#exchange);                                                                             \
  }

int main(int argc, char **argv) {
  MPI_Datatype pair;
  MPI_Init(&argc, &argv);
  MPI_Type_vector(N, 1, N, MPI_DOUBLE, &column);
  MPI_Type_vector(N / 2, 1, N, MPI_DOUBLE, &half);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &pair);
  MPI_Type_create_resized(pair, 0, sizeof *p, &tagged);
  MPI_Type_commit(&column), MPI_Type_commit(&half), MPI_Type_commit(&tagged);
  rows = malloc(N * sizeof *rows);
  for (int i = 0; i < N; i++)
    rows[i] = calloc(N, sizeof **rows);
  for (int i = 0; i < 4 * N; i++)
    p[i].id = rand();
  REPEAT(shorter_than_buffer)
  REPEAT(cancelled)
  REPEAT(freed_send)
  REPEAT(members)
  REPEAT(separate_rows)
  REPEAT(overlapped)
  REPEAT(shorter_than_buffer)
  REPEAT(never_awaited)
  for (int i = 0; i < N; i++)
    printf("%a %a %a %a\n", u[i][0], u[9][i], p[i].x, rows[i][i]);
  MPI_Finalize();
}
