// Times sums in the source's order beside CUB's tree sum and the host's loop, and checks their
// bits. Run it under LOOPLIFT_OFFLOAD=always. Its arguments are numbers of terms, in millions (4
// and 32). Each time on the device is from the call to the host's having the result.
#include "looplift/templates/sum_tiles.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_reduce.cuh>
#include <numeric>
#include <random>
#include <vector>

using namespace looplift;

namespace {

constexpr Nest nest{"sums.cu", 1, 1};

void require(bool holds, const char *what) {
  if (holds)
    return;
  std::fprintf(stderr, "sums: %s\n", what);
  std::exit(1);
}

void check(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }

/// The median of up to 21 runs, or of as many as fit in 20 ms.
template <class Body> double microsecondsOf(Body body) {
  std::vector<double> times;
  for (double spent = 0; times.size() < 3 || (times.size() < 21 && spent < 2e4);
       spent += times.back()) {
    const auto start = std::chrono::steady_clock::now();
    body();
    times.push_back(
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
            .count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

template <class Sum, class Term>
__global__ void __launch_bounds__(teamThreads, residentSumTiles)
    sumKernel(const __grid_constant__ RankSpace space, In<Term> terms,
              const __grid_constant__ Terms<Sum, Term> memory) {
  constexpr int leaf = sums::longestLeaf<Term>;
  const SumTile<1, leaf, leaf> tile(space);
  auto sum = tile.terms(memory, 0);
  tile.forCells([&](const Rank &at) { sum.put(terms[at.x()]); }, sum);
}

/// The site of `for (i = 0; i < n; i++) sum += terms[i];`.
template <class Sum, class Term> Sum orderedSum(const std::vector<Term> &terms) {
  constexpr int leaf = sums::longestLeaf<Term>;
  const auto count = static_cast<std::int64_t>(terms.size());
  static Site site{Site::Single, &nest, 1};
  Launch launch(site);
  require(launch.weigh({1, 1, 1, 1, true}), "set LOOPLIFT_OFFLOAD=always, on a machine with a GPU");
  Array &array = launch.array("terms", terms.data(), sizeof(Term), {});
  array.touch(Read, Certain, {}, {0, count * std::int64_t{sizeof(Term)} - 1});
  static Boxes<1> boxes;
  boxes.clear();
  boxes.add(0, 0, {{0, count, 1}});
  const SumTiles<1, leaf, leaf> tiles(boxes[0], sizeof(Term));
  OrderedSum<Sum, Term> sum(launch, tiles.shape(launch, boxes).whole(), 0);
  require(launch.bind(), "the sum stayed on the host");
  describeAndAdd(launch, {&sum}, [&] {
    launch.run(sumKernel<Sum, Term>, tiles.grid(), tiles, array.base<Term>(), sum);
  });
  const Sum total = sum.fetch();
  launch.finish();
  return total;
}

/// CUB's sum, and a copy of the terms to pinned memory.
template <class Term> std::pair<double, double> timeTreeAndCopy(const std::vector<Term> &terms) {
  const std::size_t size = terms.size() * sizeof(Term);
  const auto count = static_cast<int>(terms.size());
  Term *onDevice = nullptr;
  Term *pinned = nullptr;
  void *room = nullptr;
  std::size_t roomSize = 0;
  check(cudaMalloc(&onDevice, size));
  check(cudaMallocHost(&pinned, size));
  check(cudaMemcpy(onDevice, terms.data(), size, cudaMemcpyHostToDevice));
  check(cub::DeviceReduce::Sum(room, roomSize, onDevice, pinned, count));
  check(cudaMalloc(&room, roomSize));
  const double tree = microsecondsOf([&] {
    check(cub::DeviceReduce::Sum(room, roomSize, onDevice, pinned, count));
    check(cudaStreamSynchronize(nullptr));
  });
  const double copy =
      microsecondsOf([&] { check(cudaMemcpy(pinned, onDevice, size, cudaMemcpyDeviceToHost)); });
  check(cudaFree(room));
  check(cudaFree(onDevice));
  check(cudaFreeHost(pinned));
  return {tree, copy};
}

template <class Sum, class Term> class Table {
public:
  Table(const char *types, std::size_t count) : terms(count) {
    fill([&](std::size_t) { return unit(); });
    const auto [tree, copy] = timeTreeAndCopy(terms);
    std::printf("\n%zu terms, %s: tree %.1f us, copy %.0f us\n", count, types, tree, copy);
  }

  double unit() { return std::ldexp(static_cast<double>(engine() >> 11U), -53); }

  template <class Make> void row(const char *name, Make make) {
    fill(make);
    volatile Sum expected = 0;
    const double host = microsecondsOf([&] {
      Sum sum = 0;
      for (const Term term : terms)
        sum += term;
      expected = sum;
    });
    orderedSum<Sum>(terms); // Uploads them.
    const double ordered = microsecondsOf([&] {
      const Sum found = orderedSum<Sum>(terms);
      require(sums::bitsOf(found) == sums::bitsOf<Sum>(expected) ||
                  (std::isnan(found) && std::isnan(expected)),
              "the bits differ from the host's");
    });
    std::printf("  %-34s ordered %9.1f us   host %8.0f us\n", name, ordered, host);
  }

private:
  template <class Make> void fill(Make make) {
    looplift_overwrite(terms.data(), terms.size() * sizeof(Term));
    for (std::size_t at = 0; at < terms.size(); ++at)
      terms[at] = static_cast<Term>(make(at));
  }

  std::vector<Term> terms;
  std::mt19937_64 engine;
};

template <class Sum, class Term> void timeKinds(const char *types, std::size_t count) {
  Table<Sum, Term> table(types, count);
  table.row("squares", [&](std::size_t) { return std::pow(table.unit(), 2); });
  table.row("all 0.1", [](std::size_t) { return 0.1; });
  table.row("a bell curve", [&](std::size_t at) {
    const double x = 12.0 * at / count - 6;
    return std::exp(-x * x);
  });
  table.row("random, mean zero", [&](std::size_t) { return table.unit() - 0.5; });
  table.row("alternating",
            [&](std::size_t at) { return (at % 2 == 0 ? 1 : -1) * (1 + table.unit()); });
  table.row("both signs, 80 powers of two", [&](std::size_t) {
    return std::ldexp(table.unit() - 0.5, static_cast<int>(80 * table.unit()) - 40);
  });
  table.row("infinities, then a NaN", [&](std::size_t at) {
    return at == count / 3 ? HUGE_VAL : at == count / 3 * 2 ? -HUGE_VAL : table.unit();
  });
  double last = 0;
  table.row("differences, which telescope", [&](std::size_t) {
    const double before = last;
    last = table.unit() - 0.5;
    return last - before;
  });
}

/// Upwind convection and diffusion on a square.
std::vector<double> applyOperator(const std::vector<double> &x, int side) {
  std::vector<double> y(x.size());
  const auto at = [&](int i, int j) {
    return i < 0 || j < 0 || i >= side || j >= side ? 0 : x[std::size_t{1} * i * side + j];
  };
  for (int i = 0; i < side; ++i)
    for (int j = 0; j < side; ++j) {
      const double wind = 0.5 * j / side;
      y[std::size_t{1} * i * side + j] = (4.2 + wind) * at(i, j) - (1 + wind) * at(i - 1, j) -
                                         at(i + 1, j) - 1.2 * at(i, j - 1) - at(i, j + 1);
    }
  return y;
}

/// The dot products of GMRES's modified Gram-Schmidt, of which it times the last step's.
void timeGmres(int side, int steps) {
  const std::size_t count = std::size_t{1} * side * side;
  Table<double, double> table("dot products of GMRES", count);
  std::vector<std::vector<double>> basis;
  std::vector<double> w(count);
  for (std::size_t at = 0; at < count; ++at)
    w[at] = 1 + std::sin(3.0 * (at % side) / side) * std::cos(5.0 * (at / side) / side);
  for (int step = 0; step <= steps; ++step) {
    const auto dot = [&](const std::vector<double> &v, const char *name) {
      if (step == steps)
        table.row(name, [&](std::size_t at) { return w[at] * v[at]; });
      return std::inner_product(w.begin(), w.end(), v.begin(), 0.0);
    };
    for (const std::vector<double> &v : basis) {
      const double along = dot(v, "with a vector of the basis");
      for (std::size_t at = 0; at < count; ++at)
        w[at] -= along * v[at];
    }
    const double norm = std::sqrt(dot(w, "with itself"));
    for (double &value : w)
      value /= norm;
    basis.push_back(w);
    w = applyOperator(w, side);
  }
}

} // namespace

int main(int argc, char **argv) {
  std::vector<double> millions{4, 32};
  if (argc > 1)
    millions.clear();
  for (int at = 1; at < argc; ++at) {
    millions.push_back(std::atof(argv[at]));
    require(millions.back() > 0 && millions.back() <= 1000,
            "give between 0 and 1000 million terms");
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  looplift_begin_scope();
  for (const double size : millions) {
    const auto count = static_cast<std::size_t>(std::ceil(size * 1e6));
    timeKinds<double, double>("double", count);
    timeKinds<float, float>("float", count);
    timeKinds<float, double>("a float sum of doubles", count);
  }
  timeGmres(2000, 8);
  looplift_end_program();
}
