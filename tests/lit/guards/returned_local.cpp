// The compiler builds a local that is returned where the caller keeps the result: on the heap, too.
// RUN: %same_output %t g++ -std=c++17 -O1 %s
// RUN: %looplift report --dump=guards %s -- -std=c++17 | FileCheck %s
#include <cstdio>

static void relax(double *u) {
  for (int i = 0; i < 64; i++)
    u[i] = u[i] / 2 + i;
}

struct Profile {
  Profile() : cells() { relax(cells); }
  Profile(const Profile &) { puts("copied"); }
  double cells[64];
};

static Profile settled() {
  // CHECK: RESULT(profile)
  Profile profile;
  printf("%g\n", profile.cells[4]);
  relax(profile.cells);
  profile.cells[6] = profile.cells[5];
  relax(profile.cells);
  return profile;
}

int main() {
  const Profile onStack = settled();
  static Profile lasting = settled();
  Profile *onHeap = new Profile(settled());
  relax(onHeap->cells);
  printf("%g %g %g\n", onStack.cells[6], lasting.cells[6], onHeap->cells[6]);
}
