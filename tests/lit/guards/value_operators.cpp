// Operators on small classes of numbers keep their text, and their callers guard the operands.
// RUN: %looplift report --dump=guards %s | FileCheck %s --implicit-check-not=.x
// RUN: %same_output %t g++ -O1 %s
// RUN: %looplift build --emulate --audit g++ %s -o %t.audited
// RUN: env LOOPLIFT_OFFLOAD=always %t.audited | diff - %t.expected
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

struct Vec {
  double x, y;
  Vec(const double &x = 0, const double &y = 0) : x(x), y(y) {}
  Vec(const Vec &other) : x(other.x), y(other.y) {}
  ~Vec() {}
  Vec &operator=(const Vec &other) { x = other.x; y = other.y; return *this; }
  Vec &operator+=(const Vec &other) { x += other.x; y += other.y; return *this; }
  explicit operator double() const { return std::sqrt(x * x + y * y); }
  bool operator<(const Vec &other) const { return x < other.x; }
};
inline Vec operator+(const Vec &a, const Vec &b) { Vec sum = a; sum += b; return sum; }
inline Vec operator*(const Vec &a, const double &by) { return Vec(a.x * by, a.y * by); }

static double scales[50];
// These reach further than their operands.
// CHECK-DAG: :[[@LINE+1]]: READ() scales[at]
inline Vec operator/(const Vec &a, int at) { return a * scales[at]; }
// CHECK-DAG: :[[@LINE+1]]: READ() (&a)[1].y
inline double operator~(const Vec &a) { return (&a)[1].y; }

static double advance(std::vector<Vec> &v) {
  for (int i = 0; i < 50; i++) {
    scales[i] += 0.25 * i;
    v[i] += Vec(i % 7, 1) * scales[i];
  }
  return 0.5;
}

int main() {
  std::vector<Vec> v(50);
  for (int step = 0; step < 3; step++) {
    advance(v);
    // CHECK-DAG: :[[@LINE+1]]: WRITE() v[3]
    v[3] += v[4] * scales[9] + v[5] / 7;
    const Vec late = v[8] * advance(v);
    const Vec made(scales[2], scales[3]);
    std::printf("%a %a %a %a\n", double(v[3]), double(late), double(made), ~v[20]);
    advance(v);
    std::swap(v[1], v[40]);
    advance(v);
    std::sort(v.begin(), v.end());
    advance(v);
    v.push_back(v[6]);
    std::printf("%a %a\n", double(v[1]), double(v.back()));
  }
}
