#include "sites.h"

#include "looplift/templates/scatter.h"

using namespace looplift;

namespace sites {
namespace {

constexpr unsigned blockSize = 64;

struct Strides {
  std::int64_t i = 0, j = 0;
};

Grid gridFor(std::int64_t threads) {
  return {{static_cast<unsigned>((threads + blockSize - 1) / blockSize)}, {blockSize}};
}

__device__ std::int64_t threadNumber() {
  return awaitEarlierKernels(std::int64_t{blockIdx.x} * blockSize + threadIdx.x);
}

__global__ void sweepKernel(Aliased<Cell> out, Strides to, Aliased<Cell> in, Strides from,
                            const __grid_constant__ Sweep loops) {
  const std::int64_t width = loops.k.last - loops.k.first + 1;
  const std::int64_t height = loops.j.last - loops.j.first + 1;
  const std::int64_t thread = threadNumber();
  const std::int64_t k = loops.k.first + thread % width;
  const std::int64_t j = loops.j.first + thread / width % height;
  const std::int64_t i = loops.i.first + thread / width / height;
  if (i > loops.i.last)
    return;
  Cell value = loops.seed + static_cast<Cell>(k);
  if (loops.in.root != nullptr)
    value += in[i * from.i + (j + loops.dj) * from.j + k + loops.dk];
  if (loops.faulty && i == loops.i.last && j == loops.j.last && k == loops.k.last)
    ++value;
  Cell &cell = out[i * to.i + j * to.j + k];
  cell = (loops.overwrites ? 0 : 3 * cell) + value;
}

Range shifted(Range range, int by) { return {range.first + by, range.last + by}; }

Range bytesOf(Range cells, std::int64_t size) {
  return {cells.first * size, cells.last * size + size - 1};
}

/// One array of a Sweep.
struct Access {
  Access(Launch &launch, const char *name, const Path &path, Use use, const Sweep &loops, int dj,
         int dk)
      : array(path.tables == 2   ? launch.array(name, path.root, sizeof(Cell), {{8, 0}, {8, 0}})
              : path.tables == 1 ? launch.array(name, path.root, sizeof(Cell), {{8, 0}})
                                 : launch.array(name, path.root, sizeof(Cell), {})),
        tables(path.tables), use(use), used(path.root != nullptr), i(loops.i),
        j(shifted(loops.j, dj)), k(shifted(loops.k, dk)) {
    if (loops.mayCoincide)
      array.mayCoincide(1);
  }

  void touch(int fringe) const {
    const Certainty certainty = fringe > 0 || !used ? Possible : Certain;
    const Range bytes = bytesOf({k.first - fringe, k.last + fringe}, sizeof(Cell));
    if (k.first % 2 == 0 && array.recall({use, certainty, tables, i.first, i.last, j.first, j.last,
                                          bytes.first, bytes.last}))
      return;
    if (tables == 2)
      array.touch(use, certainty, {i, j}, bytes);
    else if (tables == 1)
      array.touch(use, certainty, {j}, bytes);
    else
      array.touch(use, certainty, {}, bytes);
  }

  void visit() const {
    for (auto x = i.first; x <= i.last && used; ++x)
      for (auto y = j.first; y <= j.last; ++y)
        for (auto z = k.first; z <= k.last; ++z) {
          if (tables == 2)
            array.visit(use, {x, y}, z * 4, sizeof(Cell));
          else if (tables == 1)
            array.visit(use, {y}, z * 4, sizeof(Cell));
          else
            array.visit(use, {}, z * 4, sizeof(Cell));
        }
  }

  [[nodiscard]] Strides strides() const {
    return {tables == 2 ? array.stride(0) : 0, tables > 0 ? array.stride(tables - 1) : 0};
  }

  Array &array;
  int tables;
  Use use;
  bool used;
  Range i, j, k;
};

bool launchSweep(Site &site, const Sweep &loops, bool &retry) {
  Launch launch(site);
  if (!launch.weigh(loops.work))
    return false;
  const Access out(launch, "out", loops.out, loops.overwrites ? Overwrite : Write, loops, 0, 0);
  const Access in(launch, "in", loops.in, Read, loops, loops.dj, loops.dk);
  if (loops.canInspect)
    launch.canInspect();
  if (!loops.canInspect || !launch.boxesTooCoarse()) {
    out.touch(loops.fringe);
    in.touch(loops.fringe);
  } else if (launch.beginInspection({loops.i.first, loops.i.last, loops.j.first, loops.j.last,
                                     loops.k.first, loops.k.last, loops.dj, loops.dk,
                                     loops.out.tables, loops.in.tables, in.used})) {
    out.visit();
    in.visit();
  }
  if (!launch.bind()) {
    retry = launch.shouldRetry();
    return false;
  }
  const std::int64_t threads = loops.i.size() * loops.j.size() * loops.k.size();
  launch.run(sweepKernel, gridFor(threads), out.array.base<Cell>(), out.strides(),
             in.array.base<Cell>(), in.strides(), loops);
  launch.ran(0, threads);
  return launch.finish();
}

struct Partial : Total {
  __host__ __device__ static Partial merge(const Partial &a, const Partial &b) {
    return {{a.sum + b.sum, a.count + b.count}};
  }
};

__global__ void sumKernel(In<double> values, std::int64_t count, Results<Partial> total) {
  const std::int64_t block = std::int64_t{blockIdx.y} * gridDim.x + blockIdx.x;
  const std::int64_t index = awaitEarlierKernels(
      ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
  combine(total, index < count ? Partial{{values[index], 1}} : Partial{});
}

__global__ void scatterKernel(Out<float> cells, In<int> rows, In<double> values, int count,
                              Additions<float, double> additions) {
  const std::int64_t slot = threadNumber();
  if (slot < count && rows[slot] >= 0)
    additions.add(slot, cells[rows[slot]], values[slot]);
}

__global__ void reverseKernel(Out<Cell> cells) {
  __shared__ Cell run[blockSize];
  const std::int64_t index = threadNumber();
  run[threadIdx.x] = cells[index];
  __syncthreads();
  cells[index] = run[blockSize - 1 - threadIdx.x];
}

__global__ void storeKernel(Out<Cell> cells, std::int64_t index) {
  if (threadNumber() == 0 && index != 0)
    cells[index] = 1;
}

template <class T> Array &whole(Launch &launch, Use use, const T *root, std::int64_t count) {
  Array &array = launch.array("cells", root, sizeof(T), {});
  array.touch(use, Certain, {}, bytesOf({0, count - 1}, sizeof(T)));
  return array;
}

constexpr Work littleWork{1, 1, 1, 1, false};

} // namespace

Cell *Path::row(std::int64_t i, std::int64_t j) const {
  if (tables == 2)
    return static_cast<Cell ***>(root)[i][j];
  return tables == 1 ? static_cast<Cell **>(root)[j] : static_cast<Cell *>(root);
}

bool sweep(Site &site, const Sweep &loops) {
  const int token = looplift_site_depth;
  bool retry = false;
  if (launchSweep(site, loops, retry) || (retry && launchSweep(site, loops, retry)))
    return true;
  if (site.kind == Site::Enclosing)
    return false;
  loops.runOn([](Cell *cell) -> Cell & { return *cell; });
  looplift_end_site(token);
  return false;
}

Total sum(Site &site, const double *values, std::int64_t count, const Extent &block) {
  Launch launch(site);
  if (launch.weigh(littleWork)) {
    const Array &array = whole(launch, Read, values, count);
    const std::int64_t perRow = std::int64_t{3} * block.x * block.y * block.z;
    const Extent blocks{3, static_cast<unsigned>((count + perRow - 1) / perRow)};
    const auto results = launch.results<Partial>(std::int64_t{blocks.x} * blocks.y);
    if (launch.bind()) {
      launch.run(sumKernel, {blocks, block}, array.base<double>(), count, results);
      const Partial total = launch.fetch(results);
      if (launch.finish())
        return {total.sum, total.count};
    }
  }
  Total total;
  for (; total.count < count; ++total.count)
    total.sum += values[total.count];
  return total;
}

bool scatter(Site &site, float *cells, int cellCount, const int *rows, const double *values,
             int count) {
  if (Launch launch(site); launch.weigh(littleWork)) {
    Array &to = launch.array("cells", cells, sizeof(float), {});
    Array &where = whole(launch, Read, rows, count);
    const Array &what = whole(launch, Read, values, count);
    where.steersInspector();
    if (launch.beginInspection({count, cellCount}))
      for (int slot = 0; slot < count; ++slot)
        if (const int row = launch.look<int>(rows + slot); row >= 0)
          to.visit(Write, {}, std::int64_t{4} * row, sizeof(float));
    Boxes<1> boxes;
    boxes.assign(launch, {{0, count}});
    OrderedScatter<float, double> additions(launch, boxes, count, {&to}, Apart, noSlices);
    if (launch.bind()) {
      additions.check(launch);
      recordAndAdd(boxes, {&additions}, [&] {
        launch.run(scatterKernel, gridFor(count), to.base<float>(), where.base<int>(),
                   what.base<double>(), count, additions.into(to));
      });
      if (launch.finish())
        return true;
    }
  }
  for (int slot = 0; slot < count; ++slot)
    if (rows[slot] >= 0)
      cells[rows[slot]] = static_cast<float>(cells[rows[slot]] + values[slot]);
  return false;
}

bool reverseRuns(Site &site, Cell *cells, int runs) {
  Launch launch(site);
  if (!launch.weigh(littleWork))
    return false;
  const Array &array = whole(launch, Write, cells, std::int64_t{runs} * blockSize);
  if (!launch.bind())
    return false;
  launch.run(reverseKernel, {{static_cast<unsigned>(runs)}, {blockSize}, true}, array.base<Cell>());
  return launch.finish();
}

bool storeAt(Site &site, Cell *cells, int count, std::int64_t index) {
  Launch launch(site);
  if (!launch.weigh(littleWork))
    return false;
  const Array &array = whole(launch, Write, cells, count);
  if (!launch.bind())
    return false;
  launch.run(storeKernel, gridFor(1), array.base<Cell>(), index);
  return launch.finish();
}

} // namespace sites
