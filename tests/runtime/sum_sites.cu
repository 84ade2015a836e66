#include "sum_sites.h"

#include "looplift/templates/sum_segments.h"
#include "looplift/templates/sum_tiles.h"

#include <stdexcept>

using namespace looplift;

namespace sites {
namespace {

constexpr int shortLeaf = 4;

template <class Sum, class Term>
__global__ void storeKernel(const __grid_constant__ BoxTable<int, 1> boxes, In<Term> terms,
                            Terms<Sum, Term> sum) {
  for (Place<int> place = boxes.place(); place.more(alongX); place.next(alongX))
    sum.put(place.x(), terms[place.x()]);
}

template <class Sum, class Term, int Leaf>
__global__ void tiledKernel(const __grid_constant__ RankSpace space, In<Term> terms,
                            const __grid_constant__ Terms<Sum, Term> memory) {
  const SumTile<1, Leaf, 4> tile(space);
  auto sum = tile.terms(memory, 0);
  tile.forCells([&](const Rank &at) { sum.put(terms[at.x()]); }, sum);
}

__global__ void storeMoments(const __grid_constant__ BoxTable<int, 1> boxes, In<double> a, int side,
                             Terms<double> positive, Terms<float, double> squares) {
  for (Place<int> place = boxes.place(); place.more(alongZ); place.next(alongZ)) {
    const double value = a[(((place.z() * side) + place.y(-1)) * side) + place.x()];
    const int inside = side - 2;
    const int rank =
        ((((place.z() - 1) * inside) + place.iteration[1]) * inside) + place.iteration[0];
    if (value > 0)
      positive.put(rank, value);
    squares.put(rank, value * value);
  }
}

__global__ void tiledMoments(const __grid_constant__ RankSpace space, In<double> a, int side,
                             const __grid_constant__ Terms<double> positiveMemory,
                             const __grid_constant__ Terms<float, double> squaresMemory) {
  const SumTile<3, shortLeaf, 1> tile(space);
  auto positive = tile.terms(positiveMemory, 0);
  auto squares = tile.terms(squaresMemory, sizeof(double));
  tile.forCells(
      [&](const Rank &at) {
        const double value = a[(((at.z() * side) + at.y(-1)) * side) + at.x()];
        if (value > 0)
          positive.put(value);
        squares.put(value * value);
      },
      positive, squares);
}

template <class Sum, class Term, int Axes>
__global__ void segmentKernel(const __grid_constant__ SegmentSpace space, In<Term> terms, int width,
                              int height, const __grid_constant__ SegmentTerms<Sum, Term> memory) {
  const SegmentTile<Axes> tile(space);
  auto sum = tile.terms(memory, 0);
  tile.forCells(
      [&](const Rank &at) {
        const int row = Axes == 2 ? at.y() : (at.z() * height) + at.y();
        sum.put(terms[(row * width) + at.x() - 1]);
      },
      sum);
}

void expectDevice(bool onDevice) {
  if (!onDevice)
    throw std::runtime_error("the site stayed on the host");
}

template <class T> const Array &open(Launch &launch, const std::vector<T> &values) {
  expectDevice(launch.weigh({1, 1, 1, 1, true}));
  Array &array = launch.array("values", values.data(), sizeof(T), {});
  array.touch(Read, Certain, {}, {0, static_cast<std::int64_t>(values.size() * sizeof(T)) - 1});
  return array;
}

template <int Leaf, class Sum, class Term>
void runTiles(Launch &launch, const TiledBox &box, const Array &terms, OrderedSum<Sum, Term> &sum) {
  const SumTiles<1, Leaf, 4> tiles(box, sizeof(Term));
  describeAndAdd(launch, {&sum}, [&] {
    launch.run(tiledKernel<Sum, Term, Leaf>, tiles.grid(), tiles, terms.base<Term>(), sum);
  });
}

} // namespace

int tileThreads() { return teamThreads; }

template <class Sum, class Term>
Sum addUp(Site &site, Adding way, Sum start, const std::vector<Term> &terms) {
  Launch launch(site);
  const Array &array = open(launch, terms);
  Boxes<1> boxes;
  boxes.add(0, 0, {{0, static_cast<std::int64_t>(terms.size()), 1}});
  SumShape shape(boxes[0].cells());
  shape.leaf = way == Adding::ShortTiled ? shortLeaf : sums::longestLeaf<Term>;
  OrderedSum<Sum, Term> sum(launch, shape, start);
  expectDevice(launch.bind());
  if (way == Adding::Tiled) {
    runTiles<sums::longestLeaf<Term>>(launch, boxes[0], array, sum);
  } else if (way == Adding::ShortTiled) {
    runTiles<shortLeaf>(launch, boxes[0], array, sum);
  } else {
    while (boxes.nextBatch())
      storeAndAdd(launch, boxes, {&sum}, [&] {
        launch.run(storeKernel<Sum, Term>, boxes.grid(), boxes, array.base<Term>(), sum);
      });
  }
  const Sum total = sum.fetch();
  expectDevice(launch.finish());
  return total;
}

template double addUp(Site &, Adding, double, const std::vector<double> &);
template float addUp(Site &, Adding, float, const std::vector<float> &);
template float addUp(Site &, Adding, float, const std::vector<double> &);

template <class Sum, class Term, int Axes>
Guessed<Sum> addGuessing(Site &site, Sum start, const std::vector<Term> &terms, int width,
                         int height) {
  Launch launch(site);
  const Array &array = open(launch, terms);
  const auto rows = static_cast<std::int64_t>(terms.size()) / width;
  Boxes<1> boxes;
  if (Axes == 2)
    boxes.add(0, 0, {{1, width + 1, 1}, {0, rows, 1}});
  else
    boxes.add(0, 0, {{1, width + 1, 1}, {0, height, 1}, {0, rows / height, 1}});
  const SegmentTiles<Axes> tiles(boxes[0], sizeof(Term));
  OrderedSum<Sum, Term> sum(launch, tiles.shape(launch, boxes).whole(), start);
  expectDevice(launch.bind() && tiles.suit(launch));
  Guessed<Sum> found{};
  guessAndAdd(launch, {&sum}, [&] {
    launch.run(segmentKernel<Sum, Term, Axes>, tiles.grid(), tiles, array.base<Term>(), width,
               height, sum);
    found.stored += SegmentTerms<Sum, Term>(sum).count;
    ++found.runs;
  });
  found.total = sum.fetch();
  expectDevice(launch.finish());
  return found;
}

template Guessed<double> addGuessing<double, double, 3>(Site &, double, const std::vector<double> &,
                                                        int, int);
template Guessed<float> addGuessing<float, float, 2>(Site &, float, const std::vector<float> &, int,
                                                     int);
template Guessed<float> addGuessing<float, double, 3>(Site &, float, const std::vector<double> &,
                                                      int, int);

Moments moments(Site &site, Adding way, const std::vector<double> &a, int side) {
  Launch launch(site);
  const Array &array = open(launch, a);
  Boxes<1> boxes;
  boxes.add(0, 0, {{1, side - 1, 1}, {side - 2, 0, -1}, {1, side - 1, 1}});
  using Tiles = SumTiles<3, shortLeaf, 1>;
  OrderedSum<double> positive(launch, Tiles::shape(launch, boxes, WithGaps), 0);
  OrderedSum<float, double> squares(launch, Tiles::shape(launch, boxes), 0);
  expectDevice(launch.bind());
  int runs = 0;
  if (way == Adding::Stored) {
    while (boxes.nextBatch())
      storeAndAdd(launch, boxes, {&positive, &squares}, [&] {
        launch.run(storeMoments, boxes.grid(), boxes, array.base<double>(), side, positive,
                   squares);
        ++runs;
      });
  } else {
    expectDevice(positive.takeRoom() && squares.takeRoom());
    const Tiles tiles(boxes[0], 2 * sizeof(double));
    describeAndAdd(launch, {&positive, &squares}, [&] {
      launch.run(tiledMoments, tiles.grid(), tiles, array.base<double>(), side, positive, squares);
      ++runs;
    });
  }
  const Moments found{positive.fetch(), squares.fetch(), runs};
  expectDevice(launch.finish());
  return found;
}

} // namespace sites
