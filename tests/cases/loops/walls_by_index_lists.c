// An absorbing wall and a damped layer, each a list of cells in structs that also hold state. The
// wall reads inner cells of the field that it writes.
// @copies 60000
#include <stdio.h>
#include <stdlib.h>

struct wall { int i, j, inner_i, inner_j; float old, gain; };

static int nx, ny;
#define AT(i, j) ((i) * ny + (j))

static void absorb(long count, struct wall *walls, float *u) {
  for (long n = 0; n < count; n++) {
    const int at = AT(walls[n].i, walls[n].j), inner = AT(walls[n].inner_i, walls[n].inner_j);
    u[at] = walls[n].old + walls[n].gain * (u[inner] - u[at]); // @gpu
    walls[n].old = u[inner];
  }
}

static void damp(int count, const int *cells, float *memory, float *v) {
  for (int n = 0; n < count; n++) {
    memory[n] = 0.5f * memory[n] + 0.1f * v[cells[n]]; // @gpu
    v[cells[n]] = v[cells[n]] * 0.9f - memory[n];
  }
}

int main(int argc, char **argv) {
  nx = 39 + argc, ny = 44;
  float *u = calloc(nx * ny, sizeof *u), *v = calloc(nx * ny, sizeof *v);
  struct wall *walls = calloc(2 * (nx + ny), sizeof *walls);
  int *layer = calloc(nx * ny, sizeof *layer), count = 0, damped = 0;
  float *memory = calloc(nx * ny, sizeof *memory);
  for (int i = 0; i < nx; i++)
    for (int j = 0; j < ny; j++) {
      const int down = (i == 0) - (i == nx - 1), right = (j == 0) - (j == ny - 1);
      if (abs(down) + abs(right) == 1)
        walls[count++] = (struct wall){i, j, i + down, j + right, 0, -0.3f};
      else if (i < 4 || j > ny - 5)
        layer[damped++] = AT(i, j);
    }
  u[AT(nx / 2, ny / 2)] = 1;
  for (int step = 0; step < 60; step++) {
    for (int i = 1; i < nx - 1; i++)
      for (int j = 1; j < ny - 1; j++)
        v[AT(i, j)] += 0.2f * (u[AT(i - 1, j)] + u[AT(i + 1, j)] + u[AT(i, j - 1)] + // @gpu
                               u[AT(i, j + 1)] - 4 * u[AT(i, j)]);
    damp(damped, layer, memory, v);
    for (int i = 1; i < nx - 1; i++)
      for (int j = 1; j < ny - 1; j++)
        u[AT(i, j)] += v[AT(i, j)]; // @gpu
    absorb(count, walls, u);
  }
  for (int i = 0; i < nx; i += 3)
    printf("%a %a %a\n", u[AT(i, 0)], u[AT(i, 20)], walls[i].old);
  return 0;
}
