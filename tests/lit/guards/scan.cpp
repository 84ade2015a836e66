// The scan tells where each access lies, as far as its expression shows.
// RUN: %looplift report --dump=host %s | FileCheck %s
#include <array>
#include <utility>

struct Cell {
  float value;
  int kind;
};
std::array<double, 4> table;

// CHECK-LABEL: function touch
void touch(Cell &cell, Cell *cells, void (*hook)(int)) {
  // CHECK-NEXT: line [[#@LINE+1]]: writes {float} in argument 1
  cell.value = sizeof cells->kind;
  // CHECK-NEXT: line [[#@LINE+2]]: reads {int, float} in argument 1
  // CHECK-NEXT: line [[#@LINE+1]]: writes {int, float} anywhere
  cells[1] = std::move(cell);
  // CHECK-NEXT: line [[#@LINE+1]]: writes {double} in 'table'
  table[2] += 1;
  // CHECK: line [[#@LINE+1]]: calls a pointer to (int)
  hook(1);
  for (int i = 0; i < cell.kind; i++)
    table[i] = 0;
}
