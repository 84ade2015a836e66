// Measures what the runtime adds: to a launch, to a guard, to a free and to a copy.
// Run it under LOOPLIFT_OFFLOAD=always. Its argument is the side of the large arrays (320).
#include "looplift/launch/launch.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

using namespace looplift;

namespace {

constexpr Nest nest{"overhead.cu", 1, 1};
constexpr Work work{1, 1, 1, 1, false};
/// As in the fused site of the maxwell sample.
constexpr int manyArrays = 51;
constexpr int boxesEach = 13;

__global__ void increment(Aliased<float> cells) { cells[awaitEarlierKernels(0)] += 1; }

struct Sum {
  double value = 0;
  __host__ __device__ static Sum merge(const Sum &a, const Sum &b) { return {a.value + b.value}; }
};

__global__ void count(Results<Sum> total) {
  awaitEarlierKernels();
  combine(total, Sum{1});
}

template <class Body> double secondsOf(Body body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The median over batches that are short enough for the device's queue never to fill.
template <class Step> void timeEach(const char *what, int steps, Step step) {
  std::vector<double> batches;
  for (int batch = 0; batch < 21; ++batch) {
    batches.push_back(secondsOf([&] {
      for (int done = 0; done < steps; ++done)
        step(batch * steps + done);
    }));
    looplift_wait();
  }
  std::sort(batches.begin(), batches.end());
  std::printf("%-58s %10.3f us\n", what, batches[batches.size() / 2] / steps * 1e6);
}

template <class Body> void timeCopy(const char *what, double bytes, Body body) {
  const double seconds = secondsOf([&] {
    body();
    looplift_wait();
  });
  std::printf("%-58s %10.3f ms %6.1f GB/s\n", what, seconds * 1e3, bytes / seconds / 1e9);
}

float *allocateRow(std::int64_t size) {
  auto *row = static_cast<float *>(std::malloc(size * sizeof(float)));
  std::fill_n(row, size, 1.0F);
  return row;
}

using Field = float ***;

std::vector<Field> allocateFields(int fields, int n) {
  std::vector<Field> all(fields);
  for (Field &field : all) {
    field = new float **[n];
    for (int i = 0; i < n; ++i) {
      field[i] = new float *[n];
      std::generate_n(field[i], n, [n] { return allocateRow(n); });
    }
  }
  return all;
}

/// Touches each field in slabs, and writes the first `written` and any `trace` cell.
void step(Site &site, const std::vector<Field> &fields, std::size_t written, int n, int boxes,
          float *trace = nullptr, std::int64_t cell = 0) {
  Launch launch(site);
  if (!launch.weigh(work))
    return;
  Array *first = nullptr;
  for (std::size_t index = 0; index < fields.size(); ++index) {
    Array &array = launch.array("field", fields[index], sizeof(float), {{8, 0}, {8, 0}});
    const int given = boxes > 1 && array.recall({n, boxes, std::int64_t(written)}) ? 0 : boxes;
    for (int box = 0; box < given; ++box)
      array.touch(index < written ? Write : Read, Certain,
                  {Range{box * n / boxes, (box + 1) * n / boxes - 1}, Range{0, n - 1}},
                  {0, 4 * n - 1});
    first = first != nullptr ? first : &array;
  }
  if (trace != nullptr)
    launch.array("trace", trace, sizeof(float), {})
        .touch(Overwrite, Certain, {}, {4 * cell, 4 * cell + 3});
  if (!launch.bind())
    return;
  launch.run(increment, Grid{}, first->base<float>());
  launch.finish();
}

void stepFlat(Site &site, float *cells, Range bytes) {
  Launch launch(site);
  if (!launch.weigh(work))
    return;
  Array &array = launch.array("cells", cells, sizeof(float), {});
  array.touch(Write, Certain, {}, bytes);
  if (!launch.bind())
    return;
  launch.run(increment, Grid{}, array.base<float>() + bytes.first / 4);
  launch.finish();
}

void reduce(Site &site, unsigned blocks) {
  Launch launch(site);
  if (!launch.weigh(work))
    return;
  const auto total = launch.results<Sum>(blocks);
  if (!launch.bind())
    return;
  launch.run(count, {{blocks}, {256}}, total);
  if (launch.fetch(total).value != 256.0 * blocks)
    std::abort();
  launch.finish();
}

void timeBareLaunches() {
#ifndef LOOPLIFT_EMULATE
  float *cell = nullptr;
  cudaStream_t stream = nullptr;
  cudaMalloc(&cell, sizeof(float));
  cudaStreamCreate(&stream);
  timeEach("bare CUDA launch", 200, [&](int done) {
    increment<<<1, 1, 0, stream>>>(cell);
    if (done % 200 == 199)
      cudaStreamSynchronize(stream);
  });
#endif
}

void timeLaunches() {
  constexpr int n = 26;
  static Site site{Site::Single, &nest, 1};
  static Site hostOnly{Site::HostOnly, &nest, 1, "dependence"};
  std::vector<Field> three = allocateFields(3, n);
  const std::vector<Field> many = allocateFields(manyArrays, n);
  float *trace = allocateRow(21 * 200);
  float *other = allocateRow(1000);
  timeEach("host nest, nothing resident", 10000, [&](int) { stepFlat(hostOnly, other, {0, 99}); });
  timeEach("cached launch, 3 arrays", 200, [&](int) { step(site, three, 1, n, 1); });
  timeEach("cached launch, 3 arrays that rotate", 200, [&](int) {
    std::rotate(three.begin(), three.begin() + 1, three.end());
    step(site, three, 1, n, 1);
  });
  timeEach("cached launch, 51 arrays in 663 boxes and a growing trace", 200,
           [&](int done) { step(site, many, 18, n, boxesEach, trace, done); });
  timeEach("launch whose flat box changes every time", 200,
           [&](int done) { stepFlat(site, trace, {4 * done, 4 * 21 * 200 - 1}); });
  timeEach("cached launch, and one cell stored by the host", 200, [&](int) {
    step(site, three, 1, n, 1);
    looplift_overwrite(&three[0][3][4][5], sizeof(float));
  });
  timeEach("cached launch, and one cell read by the host", 200, [&](int) {
    step(site, three, 1, n, 1);
    looplift_read(&three[0][3][4][5], sizeof(float));
  });
  timeEach("reduction over 1 block, fetched", 200, [&](int) { reduce(site, 1); });
  timeEach("reduction over 100,000 blocks, fetched", 1, [&](int) { reduce(site, 100000); });
  timeEach("host nest, other arrays resident", 10000,
           [&](int) { stepFlat(hostOnly, other, {0, 99}); });
  timeEach("guard that needs nothing", 100000,
           [&](int done) { looplift_write(other + done % 1000, 4); });
}

void timeCopies(int n) {
  static Site site{Site::Single, &nest, 1};
  const std::int64_t cells = std::int64_t{n} * n * n;
  const std::vector<Field> fields = allocateFields(24, n);
  timeCopy("walk and upload 24 arrays of separate rows", 96.0 * cells,
           [&] { step(site, fields, 6, n, 1); });
  timeCopy("download 6 of them", 24.0 * cells,
           [] { looplift_read_all("overhead.cu:1: download"); });
  step(site, fields, 6, n, 1);
  timeCopy("read one cell by cell, through guards", 4.0 * cells, [&] {
    for (int row = 0; row < n * n; ++row)
      for (const float *cell = fields[0][row / n][row % n], *end = cell + n; cell < end; ++cell)
        looplift_read(cell, sizeof(float));
  });
  timeCopy("free the rows of all 24", 96.0 * cells, [&] {
    for (const Field field : fields)
      for (int row = 0; row < n * n; ++row)
        std::free(field[row / n][row % n]);
  });
  float *flat = allocateRow(8 * cells);
  timeCopy("upload a flat array", 32.0 * cells, [&] { stepFlat(site, flat, {0, 32 * cells - 1}); });
  timeCopy("download it", 32.0 * cells, [] { looplift_read_all("overhead.cu:1: download"); });
}

} // namespace

int main(int argc, char **argv) {
  timeBareLaunches();
  looplift_begin_scope();
  timeLaunches();
  timeCopies(argc > 1 ? std::atoi(argv[1]) : 320);
  looplift_end_program();
}
