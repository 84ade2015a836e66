#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numeric>
#include <vector>

using Field = std::vector<double>;

struct Moments {
  float count;
  double sum;
};

template <class Real> static Real norm(const std::vector<Real> &u) {
  return std::sqrt(std::inner_product(u.begin(), u.end(), u.begin(), Real()));
}

static double spread(const Field &u) {
  const auto [least, most] = std::minmax_element(u.begin(), u.end());
  return least == u.end() ? -1 : (*most - *least) + 1e-3 * (most - least);
}

// Its sites are so deep within loops that their text stands twice.
static double total(const Field &u, std::size_t count) {
  return std::reduce(u.begin(), u.begin() + count, 0.25);
}

static Field doubled(Field u) {
  for (double &cell : u)
    cell *= 2;
  return u;
}

static Field slopes(const Field &u) {
  Field rate(u.size(), -1.0);
  const std::size_t size = u.size();
  for (std::size_t i = 1; i + 1 < size; i++)
    rate[i] = u[i + 1] - u[i - 1];
  return rate;
}

static void run(std::size_t size, double odd) {
  Field u(size), history(4);
  std::vector<float> v(size);
  for (std::size_t i = 0; i < size; i++)
    v[i] = u[i] = i == 70 ? odd : (i * 37 % 101) / 7.0 - 5;
  std::printf("%a %a %a\n", norm(u), norm(v), spread(u));
  for (int again = 0; again < 2; again++)
    for (std::size_t fewer = 0; fewer < 4 && fewer <= size; fewer++)
      std::printf("%a\n", total(u, size - fewer));
  int steps = 0;
  while (std::any_of(u.begin(), u.end(), [](double x) { return x > 3; })) {
    std::transform(u.begin(), u.end(), u.begin(), [](double x) { return x / 1.5; });
    history[steps++ % 4] += std::transform_reduce(v.begin(), v.end(), u.begin(), 0.0);
  }
  const Moments both = std::accumulate(u.begin(), u.end(), Moments{}, [](Moments all, double x) {
    return Moments{all.count + 1, all.sum + x};
  });
  std::printf("%d %a %a %a\n", steps, history[1], both.count, both.sum);

  // What guards a call's value must also run after a launch.
  const auto first = std::find_if(u.begin(), u.end(), [](double x) { return x > 2; }) - u.begin();
  if (size > 0)
    *std::max_element(u.begin(), u.end()) += 1;
  const Field rate = slopes(doubled(u));
  u.erase(std::remove_if(u.begin(), u.end(), [](double x) { return x < 0; }), u.end());
  std::reverse(u.begin(), u.end());
  std::printf("%ld %zu\n", first, u.size());
  for (const Field *each : {static_cast<const Field *>(&u), &rate})
    for (std::size_t i = 0; i < each->size(); i += 23)
      std::printf("%a\n", (*each)[i]);
}

int main() {
  for (const std::size_t size : {0, 1, 3, 300})
    run(size, 1);
  run(301, NAN);
}
