// Instantiations share their text, so a guard that one needs must leave all the others as they were.
// RUN: %same_output %t g++ -std=c++17 %s
#include <array>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <vector>

constexpr int cells = 500;

struct Grid {
  std::vector<double> u = std::vector<double>(cells);
};
struct Named {
  Named() = default;
  Named(const Named &) = delete;
  virtual const char *name() const = 0;
};
struct Run : Named {
  const char *name() const override { return "run"; }
};
struct __attribute__((packed)) Label {
  char kind;
  const char *text;
};

static std::ostream &operator<<(std::ostream &out, const Grid &grid) { return out << grid.u[100]; }
static std::ostream &operator<<(std::ostream &out, const Named &named) { return out << named.name(); }

template <class Item> void show(const Item &item) { std::cout << item << '\n'; }
template <class... Items> void say(const Items &...items) { (std::cout << ... << items) << '\n'; }

int main() {
  Grid grid;
  const Run run;
  const Label label = {'a', "label"};
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < cells; i++)
      grid.u[i] = grid.u[i] / 2 + i;
    show("grid");
    show(grid);
    show<Named>(run);
    show(std::scientific);
    show(grid.u[200]);
    std::cout << label.text;
    say("step ", step, std::quoted("u"), grid.u[5]);
  }
  constexpr auto weights = [] {
    std::array<double, 5> made{};
    double last = 1;
    for (auto &weight : made)
      if ((weight = last = last * last + 1) > 1e9)
        break;
    return made;
  }();
  std::ostringstream bytes;
  bytes.write(reinterpret_cast<const char *>(&grid.u[300]), sizeof(double));
  std::cout << weights[2] * grid.u[4] << ' ' << int(bytes.str()[6]) << '\n';
}
