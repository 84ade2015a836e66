// A standard manipulator is called by name, though unseen code has handed the program a function.
// RUN: %looplift report --dump=guards %s | FileCheck %s --implicit-check-not=copy:
#include <iostream>

using Manipulator = std::ostream &(std::ostream &);
Manipulator *chosenByLibrary();

void run(int n, double *u) {
  // CHECK: :[[#@LINE+1]]: copy:
  Manipulator *chosen = chosenByLibrary();
  for (int step = 0; step < n; step++) {
    for (int i = 0; i < n; i++)
      u[i] *= 2;
    std::cout << std::scientific << u[3] << std::endl;
    std::cin >> std::ws;
    // CHECK: :[[#@LINE+1]]: copy: {{.*}} a function pointer
    std::cout << chosen;
  }
}
