// The standard library may reach an array that the types of a call's arguments do not show.
// RUN: %same_output %t g++ -std=c++17 -O1 %s
// RUN: %looplift report --dump=guards %s -- -std=c++17 | FileCheck %s --implicit-check-not=copy:
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

static void relax(double *u) {
  for (int i = 0; i < 64; i++)
    u[i] = u[i] / 2 + i;
}

struct Grid {
  double cells[64] = {1, 2, 3, 4};
};

static Grid grid;
static const double &cellAt(int i) { return grid.cells[i]; }

// It hands out the same memory each time, and never frees it.
template <class T> struct Arena {
  using value_type = T;
  T *allocate(std::size_t) {
    static T memory[64];
    return memory;
  }
  void deallocate(T *, std::size_t) {}
};

template <class T> struct Aligned {
  using value_type = T;
  T *allocate(std::size_t count) {
    return static_cast<T *>(std::aligned_alloc(64, count * sizeof(T)));
  }
  void deallocate(T *memory, std::size_t) { std::free(memory); }
};

int main() {
  // `emplace` works through an empty base class.
  std::optional<Grid> maybe(std::in_place);
  relax(maybe->cells);
  // CHECK: :[[#@LINE+1]]: copy: {{.*}}'std::optional::emplace'
  maybe.emplace();
  relax(maybe->cells);
  printf("%g\n", maybe->cells[3]);

  // This keeps its vector in an array of characters.
  std::variant<int, std::vector<double>> either(std::vector<double>(64, 1));
  relax(std::get<1>(either).data());
  // CHECK: :[[#@LINE+1]]: copy: {{.*}}'std::variant::variant'
  const auto copy = either;
  printf("%g\n", std::get<1>(copy)[3]);

  // Here the library reads the cell, and there the user's own text does.
  const std::function<double(int)> probe = cellAt;
  const std::function<double(double)> scaled = [](double x) { return x * grid.cells[2]; };
  relax(grid.cells);
  // CHECK: :[[#@LINE+1]]: copy: {{.*}}'std::function::operator()'
  printf("%g\n", probe(3));
  printf("%g\n", scaled(3));

  for (int step = 0; step < 2; step++) {
    // CHECK: :[[#@LINE+1]]: copy: {{.*}}Arena::allocate
    std::vector<double, Arena<double>> reused(64, step);
    std::vector<double, Aligned<double>> fresh(64, step);
    relax(reused.data());
    relax(fresh.data());
    printf("%g %g\n", reused[3], fresh[3]);
  }
}
