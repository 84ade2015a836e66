// Damped oscillators, written with expression templates whose nodes refer to their operands.
// Usage: vectors [LENGTH [STEPS]]
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

template <class Derived> struct Expression {
  const Derived &self() const { return static_cast<const Derived &>(*this); }
};

template <class Operation, class Left, class Right>
struct Node : Expression<Node<Operation, Left, Right>> {
  const Left &left;
  const Right &right;

  Node(const Left &left, const Right &right) : left(left), right(right) {}
  double operator[](std::size_t i) const { return Operation()(left[i], right[i]); }
};

template <class Left, class Right>
Node<std::plus<>, Left, Right> operator+(const Expression<Left> &a, const Expression<Right> &b) {
  return {a.self(), b.self()};
}

template <class Left, class Right>
Node<std::multiplies<>, Left, Right> operator*(const Expression<Left> &a,
                                               const Expression<Right> &b) {
  return {a.self(), b.self()};
}

struct Constant : Expression<Constant> {
  double value;

  explicit Constant(double value) : value(value) {}
  double operator[](std::size_t) const { return value; }
};

struct Vector : Expression<Vector> {
  std::vector<double> cells;

  Vector(std::size_t length, double value) : cells(length, value) {}
  double operator[](std::size_t i) const { return cells[i]; }
  template <class Tree> Vector &operator=(const Expression<Tree> &tree) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      cells[i] = tree.self()[i];
    return *this;
  }
};

int main(int argc, char **argv) {
  const int length = argc > 1 ? std::atoi(argv[1]) : 4000000;
  const int steps = argc > 2 ? std::atoi(argv[2]) : 1000;
  if (length < 1) {
    std::fprintf(stderr, "usage: %s [LENGTH [STEPS]]\n", argv[0]);
    return 2;
  }
  Vector position(length, 1.0), speed(length, 0.0), pull(length, 0.0);
  for (int i = 0; i < length; ++i)
    pull.cells[i] = -0.01 * (1.0 + double(i) / length);

  for (int n = 0; n < steps; ++n) {
    speed = Constant(0.999) * speed + pull * position;
    position = position + Constant(0.01) * speed;
  }
  std::printf("%.17g %.17g\n", position[0], position[length - 1]);
}
