// Containers, temporaries, lambdas and virtual calls all dissolve by inlining.
// RUN: %looplift report --dump=lowered %s -- -std=c++20 | FileCheck %s
#include <algorithm>
#include <functional>
#include <memory>
#include <ostream>
#include <span>
#include <tuple>
#include <valarray>
#include <vector>

using Vector = std::vector<double>;

// CHECK-LABEL: containers:
// CHECK: require {{.*}} < {{.*}}_M_finish
// CHECK: _M_start[{{.*}}] = 
void containers(int n, Vector &v, std::span<double> s, std::unique_ptr<double[]> &p) {
  for (int i = 0; i < n; i++)
    v[i] = v.at(i) + s[i] + p[i];
}

// CHECK-LABEL: extremum:
// CHECK: high = high < {{.*}} ? {{.*}} : high
double extremum(int n, const double *a) {
  double high = 0;
  for (int i = 0; i < n; i++)
    high = std::max(high, a[i]);
  return high;
}

std::pair<double, int> both(double x) { return {x + 1, 2}; }
// CHECK-LABEL: bindings:
// CHECK: a[i] = {{.*}} * 2.0
void bindings(int n, double *a) {
  for (int i = 0; i < n; i++) {
    auto [x, k] = both(a[i]);
    a[i] = x * k;
  }
}

// CHECK-LABEL: captured:
// CHECK-NOT: input {{.*}} at:
// CHECK: a[{{.*}} * n{{.*}}] = 0.0
void captured(int n, double *a) {
  const auto at = [&](int i) -> double & { return a[i * n]; };
  for (int i = 0; i < n; i++)
    at(i) = 0;
}

// CHECK: outdated:{{.*}} whose captures are not all listed
void outdated(int n, int step, double *a) {
  const auto at = [=](auto i) -> double & { return a[i * step]; };
  step++;
  for (int i = 0; i < n; i++)
    at(i) = 0;
}

// CHECK: erased:{{.*}} [unseen-call]
void erased(int n, double *a, const std::function<double(double)> &f) {
  for (int i = 0; i < n; i++)
    a[i] = f(a[i]);
}

struct Law {
  virtual double pressure(double density) const = 0;
};
struct Ideal : Law {
  double pressure(double density) const override { return 1.4 * density; }
};
// CHECK-LABEL: dispatched:
// CHECK: exported (void *)&typeid(::Ideal)
// CHECK: require {{.*}} == Ideal
void dispatched(int n, double *a, const Law &law) {
  for (int i = 0; i < n; i++)
    a[i] = law.pressure(a[i]);
}

struct Plugin {
  virtual double rate() const;
};
// CHECK: foreign:{{.*}} it calls the virtual function 'rate' [unseen-call]
void foreign(int n, double *a, const Plugin &plugin) {
  for (int i = 0; i < n; i++)
    a[i] = plugin.rate();
}

// CHECK-LABEL: scratch:
// CHECK: double {{.*}}[3]
void scratch(int n, double *a) {
  for (int i = 0; i < n; i++) {
    const Vector w = {a[i], 1, 2};
    a[i] = w[0] + w[2];
  }
}

// CHECK: growing:{{.*}} it stores a pointer in memory
void growing(int n, Vector &v) {
  for (int i = 0; i < n; i++)
    v.push_back(i);
}

struct Timer {
  ~Timer();
};
// CHECK: timed:{{.*}} it makes and destroys a 'Timer' [call-with-effects]
void timed(int n) {
  for (int i = 0; i < n; i++)
    Timer timer;
}

// CHECK: prints:{{.*}} it reads or writes a stream [call-with-effects]
void prints(std::ostream &out, const Vector &u) {
  for (double x : u)
    out << " " << x;
}

// CHECK: throws:{{.*}} it throws an exception [early-exit]
void throws(int n) {
  for (int i = 0; i < n; i++)
    throw i;
}

// CHECK-LABEL: expression:
// CHECK: require {{.*}}_M_size ==
// CHECK: loop
void expression(std::valarray<double> &u, const std::valarray<double> &v) { u = 2.0 * v + u; }

double area(double r) {
  static const double pi = std::acos(-1.0);
  return pi * r * r;
}
// CHECK-LABEL: recomputed:
// CHECK: pi = acos(-1.0)
void recomputed(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i] = area(a[i]);
}

double relative(double x) {
  static const double first = x;
  return x / first;
}
// CHECK: remembered:{{.*}} 'relative' initialises the static 'first' on first use
void remembered(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i] = relative(a[i]);
}

// CHECK-LABEL: iterated:
// CHECK-NOT: input {{.*}} it:
// CHECK: loop
void iterated(Vector &v) {
  Vector::iterator it;
  for (it = v.begin(); it != v.end(); ++it)
    *it = 0;
}

// CHECK: resumed:{{.*}} stores a pointer in memory
void resumed(Vector &v, Vector::iterator it) {
  for (; it != v.end(); ++it)
    *it = 0;
}

Vector flux(double x) { return {x, x * x}; }
// CHECK-LABEL: replaced:
// CHECK: require {{.*}} == 2L
void replaced(int n, std::vector<Vector> &rows) {
  for (int i = 0; i < n; i++)
    rows[i] = flux(i);
}

// CHECK: stolen:{{.*}} stores a pointer in memory
void stolen(int n, std::vector<Vector> &rows) {
  for (int i = 0; i < n; i++)
    rows[i] = std::move(rows[i + 1]);
}
