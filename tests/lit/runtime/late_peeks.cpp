// A member that the weighing does not need is read after it, so a run on the host probes nothing.
// RUN: %same_output %t g++ -O1 %s
// RUN: rm -rf %t.folder && %looplift translate %s -o %t.folder
// RUN: cat %t.folder/kernels/*.cu | FileCheck %s
#include <cstdio>

struct Mesh {
  int *starts, *zones;
  double *areas, *totals;
  // CHECK-LABEL: int looplift_gather_
  // CHECK: starts_root = launch.peek
  // CHECK-NOT: launch.peek
  // CHECK: launch.weigh
  // CHECK: areas_root = launch.peek
  void gather(int first, int last) {
    for (int z = first; z < last; z++) {
      double sum = 0;
      for (int s = starts[z]; s < starts[z + 1]; s++) sum += areas[s];
      totals[z] = sum;
    }
  }
};

int main() {
  Mesh mesh{new int[301], nullptr, new double[900], new double[300]};
  for (int z = 0; z <= 300; z++) mesh.starts[z] = 3 * z - z % 2;
  for (int s = 0; s < 900; s++) mesh.areas[s] = 1.0 / (1 + s);
  mesh.gather(0, 300);
  std::printf("%a %a\n", mesh.totals[7], mesh.totals[299]);
}
