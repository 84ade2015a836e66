// C++ reaches memory in ways that have little or no text of their own.
// RUN: %same_output %t g++ -std=c++17 -O1 %s
#include <algorithm>
#include <array>
#include <complex>
#include <cstdio>
#include <functional>
#include <list>
#include <memory>
#include <new>
#include <numeric>
#include <valarray>
#include <vector>

constexpr int N = 48;
struct Pair {
  double first, second;
};
struct Grid {
  std::vector<double> values = std::vector<double>(N, 1.0);
  const double *begin() const { return values.data(); }
  const double *end() const { return values.data() + N; }
};

std::vector<double> u(N, 1.0);
std::vector<Pair> pairs(N);
std::vector<std::vector<double>> rows(4, std::vector<double>(N));
std::vector<std::complex<double>> wave(N);
std::valarray<double> smooth(N);
Grid grid;

double step() {
  for (int i = 0; i < N; i++)
    u[i] = 0.5 * u[i] + i;
  for (int i = 0; i < N; i++) {
    pairs[i].first += u[i];
    pairs[i].second -= u[i];
    grid.values[i] += u[i];
    wave[i] += u[i];
    smooth[i] += u[i];
  }
  for (int r = 0; r < 4; r++)
    for (int i = 0; i < N; i++)
      rows[r][i] += u[i] + r;
  return 2;
}

void show(double value) { std::printf("%.17g\n", value); }
void showDefault(double value = u[5]) { show(value); }
constexpr double firstOf(const double *values) { return values[0]; }
constexpr double constants[] = {4, 5};
static_assert(firstOf(constants) == 4);

struct Halves {
  double operator[](int i) const { return i / 2.0; }
};
template <class Values> double third(const Values &values) { return values[3]; }

struct Snapshot {
  double early = u[6], late;
  Snapshot() : late(u[7]) {}
};

int main() {
  step();
  for (double value : u)
    if (value > 47)
      show(value);
  step();
  for (double value : grid)
    if (value > 110)
      show(value);
  for (double value : rows[1])
    if (value > 110)
      show(value + step());
  step();
  auto [first, second] = pairs[2];
  step();
  auto &[left, right] = pairs[3];
  show(first + second * 3 + left);
  right = 8;
  step();
  double &cell = u[4];
  auto copied = [=] { return cell; };
  step();
  show(copied());
  showDefault();
  step();
  show(Snapshot().early);
  step();
  show(Snapshot().late);
  show(firstOf(u.data()) + third(u) + third(Halves()));
  step();
  show(std::max(u[8], u[9]) + std::norm(wave[10]));
  step();
  std::swap(u[11], u[12]);
  wave[13] *= wave[14];
  (u[15] > 0 ? u[16] : u[17]) = 1;
  step();
  show(std::accumulate(u.begin(), u.end(), 0.0));
  step();
  std::sort(u.begin(), u.end(), std::greater<>());
  step();
  std::transform(u.begin(), u.end(), rows[0].begin(), [](double x) { return -x; });
  step();
  auto rowsCopy = rows;
  step();
  Grid gridCopy = grid;
  step();
  std::list<double> listed(u.begin(), u.end());
  show(rowsCopy[2][3] + gridCopy.values[4] + listed.back() + smooth.sum());
  step();
  std::function<void(const double &)> callback = [](double value) { show(value); };
  callback(u[18]);
  step();
  new (&pairs[19]) Pair{1, 2};
  rows[3].assign(N, step());
  u.at(20) = step();
  auto owner = std::make_unique<std::vector<double>>(std::move(rows[2]));
  rows[2] = *owner;
  owner->push_back(u[21]);
  step();
  show(pairs[19].first + pairs[3].second + rows[3][1] + rows[0][1] + u[20] + u[11] + u[16]);
  show(wave[13].real() + owner->back() + (*owner)[1]);
}
