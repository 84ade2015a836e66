// The launches of ordered sums, and the host's part in one that the device is slow at.
// They stand apart so that other programs link none of their kernels.
#include "backend/sums.h"

#include "launch/attempt.h"
#include "launch/reasons.h"
#include "launch/shapes.h"
#include "launch/sum_history.h"
#include "looplift/templates/ranks.h"
#include "observe/statistics.h"
#include "support/entry.h"

#include <cmath>
#include <map>

namespace looplift {
namespace {

/// The host waits for a sum this long even if only kernels read it, in case it must take over.
constexpr std::int64_t longSum = std::int64_t{1} << 21;
/// The bound on an estimate's error needs this, and tiles are counted in an `int`.
constexpr double mostTerms = 0x1p38;
/// More terms at once would gain nothing.
constexpr std::int64_t termsOfSlab = std::int64_t{1} << 30;

/// By a site, and a sum's place among its results.
struct Histories : std::map<std::pair<const SiteState *, std::size_t>, SumHistory> {};

bool isAlive() { return instance<Attempt>().isAlive(); }

struct Sizes {
  std::int64_t term;
  std::int64_t run;
  std::int64_t step;
};

Sizes sizesOf(sums::Kind kind) {
  Sizes sizes{};
  backend::withTypes(kind, [&]<class Sum, class Term>(Sum, Term) {
    sizes = {sizeof(Term), sizeof(sums::Run<Sum>), sizeof(sums::Step<Sum, Term>)};
  });
  return sizes;
}

int longestTile(sums::Kind kind) {
  return static_cast<int>(backend::sumKernels().threads * sums::leafBytes / sizesOf(kind).term);
}

template <class T> std::vector<T> fetchAll(const void *device, std::int64_t from, std::int64_t to) {
  std::vector<T> values(to - from);
  const backend::Piece piece{reinterpret_cast<char *>(values.data()),
                             const_cast<char *>(static_cast<const char *>(device)) +
                                 from * sizeof(T),
                             values.size() * sizeof(T)};
  backend::download({&piece, 1});
  instance<Statistics>().bytesToHost += piece.size;
  return values;
}

/// Goes on from a tile at which the walk has stopped. A tile whose run holds may have no terms.
template <class Sum, class Term>
Sum addOnHost(const sums::Memory &memory, std::int64_t length, std::int64_t tile, Sum start) {
  const auto runs = fetchAll<sums::Run<Sum>>(memory.likely, tile, roundedUp(memory.count, length));
  const std::size_t size = (memory.count - tile * length) * sizeof(Term);
  auto run = runs.begin();
  const auto add = [&](std::span<const char> bytes) {
    const auto *terms = reinterpret_cast<const Term *>(bytes.data());
    const std::int64_t count = bytes.size() / sizeof(Term);
    Sum sum = start;
    for (std::int64_t first = 0; first < count; first += length, ++run)
      if (run->holdsFor(sum))
        sum = run->change().after(sum);
      else
        for (const Term term : std::span(terms + first, std::min(length, count - first)))
          sum = sums::plus(sum, term);
    start = sum;
  };
  backend::readThrough(static_cast<const char *>(memory.terms) + tile * length * sizeof(Term), size,
                       add);
  instance<Statistics>().bytesToHost += size;
  return start;
}

} // namespace

/// What follows the kernel that computes a sum's terms.
class SumPasses {
public:
  static void storeAndAdd(Launch &launch, BoxList &boxes, OrderedSums all, KernelStart start) {
    const SumShape &shape = (*all.begin())->shape;
    std::int64_t slab = shape.iterations;
    for (AnyOrderedSum *sum : all)
      if (!sum->takeRoom())
        slab = std::min(slab, sum->slab);
    if (slab == shape.iterations) {
      storeSlab(launch, all, start);
      completeKept(all);
      return;
    }
    const TiledBox whole = boxes[0];
    for (std::int64_t first = 0; first < shape.iterations && isAlive(); first += slab) {
      TiledBox part = whole;
      Axis &axis = part.axes[shape.slabAxis];
      axis.first += first * axis.step;
      axis.count = std::min(slab, shape.iterations - first);
      boxes.makeOnly(part);
      for (AnyOrderedSum *sum : all) {
        sum->firstRank = first * sum->each;
        sum->memory.count = axis.count * sum->each;
        sum->memory.startAt = first > 0 ? sum->memory.total : 0;
      }
      storeSlab(launch, all, start);
      for (AnyOrderedSum *sum : all)
        if (isAlive() && mayStop(*sum))
          complete(*sum);
    }
    boxes.makeOnly(whole);
  }

  static void describeAndAdd(Launch &launch, OrderedSums all, KernelStart start) {
    start();
    for (AnyOrderedSum *sum : all)
      sum->tileLength = sum->shape.leaf * backend::sumKernels().threads;
    walk(launch, all);
    completeKept(all);
  }

  static void guessAndAdd(Launch &launch, OrderedSums all, KernelStart start) {
    for (AnyOrderedSum *sum : all)
      sum->isGuessed = sum->history->guess(sum->zones, segmentsOf(*sum));
    do {
      for (AnyOrderedSum *sum : all)
        sum->memory.count = termsUnder(sum->zones, segmentsOf(*sum));
      start();
      addStored(launch, all);
    } while (isAlive() && !checkGuesses(all));
  }

  /// Waits, and adds what the device has left.
  static void complete(AnyOrderedSum &sum) {
    instance<Attempt>().workspace.awaitResults();
    if (!hasStopped(sum))
      return;
    backend::withTypes(sum.kind, [&]<class Sum, class Term>(Sum, Term) {
      Sum total = addOnHost<Sum, Term>(sum.memory, sum.tileLength, sum.outcome->tiles,
                                       static_cast<Sum>(sum.outcome->sum));
      const backend::Piece piece{reinterpret_cast<char *>(&total),
                                 reinterpret_cast<char *>(sum.memory.total), sizeof total};
      backend::upload({&piece, 1});
      *sum.outcome = {total, tilesOf(sum)};
    });
  }

private:
  static void storeSlab(Launch &launch, OrderedSums all, KernelStart start) {
    const backend::SumKernels &kernels = backend::sumKernels();
    const auto threads = static_cast<unsigned>(kernels.threads);
    for (const AnyOrderedSum *sum : all)
      if (sum->shape.filling == WithGaps)
        launch.run(
            kernels.clear,
            {{static_cast<unsigned>(roundedUp(sum->memory.count, threads * backend::clearedEach))},
             {threads}},
            sum->memory, sum->kind);
    start();
    addStored(launch, all);
  }

  static void addStored(Launch &launch, OrderedSums all) {
    const backend::SumKernels &kernels = backend::sumKernels();
    const bool plainly = kernels.addPlainly != nullptr && !launch.eager();
    for (AnyOrderedSum *sum : all) {
      sum->tileLength = longestTile(sum->kind);
      if (plainly)
        launch.run(kernels.addPlainly, {}, jobOf(*sum));
      else
        launch.run(kernels.describe[static_cast<int>(sum->kind)],
                   gridOf(tilesOf(*sum), kernels.describeBytes), sum->memory, sum->zones);
    }
    if (!plainly)
      walk(launch, all);
  }

  /// Waits. If a guess was wrong, it withdraws them all.
  static bool checkGuesses(OrderedSums all) {
    instance<Attempt>().workspace.awaitResults();
    bool held = true;
    for (AnyOrderedSum *sum : all)
      if (sum->isGuessed && hasStopped(*sum)) {
        sum->history->noteWrongGuess();
        held = false;
      }
    for (AnyOrderedSum *sum : all)
      if (!held) {
        guessNothing(sum->zones);
        sum->isGuessed = false;
      } else if (hasStopped(*sum) || std::isnan(sum->outcome->sum)) {
        sum->history->forget();
        complete(*sum);
      } else {
        sum->history->learn(sum->zones, segmentsOf(*sum), traceOf(*sum), sum->outcome->sum);
      }
    return held;
  }

  /// Completes the sums that later kernels read.
  static void completeKept(OrderedSums all) {
    for (AnyOrderedSum *sum : all)
      if (isAlive() && sum->isKept && mayStop(*sum))
        complete(*sum);
  }

  static Grid gridOf(std::int64_t blocks, unsigned sharedBytes) {
    return {{static_cast<unsigned>(blocks)},
            {static_cast<unsigned>(backend::sumKernels().threads)},
            true,
            sharedBytes};
  }

  static int tilesOf(const AnyOrderedSum &sum) {
    return static_cast<int>(roundedUp(sum.memory.count, sum.tileLength));
  }
  static bool mayStop(const AnyOrderedSum &sum) {
    return sum.outcome != nullptr &&
           (!sum.isKept || sum.memory.count >= longSum || sum.history != nullptr);
  }
  static bool hasStopped(const AnyOrderedSum &sum) { return sum.outcome->tiles < tilesOf(sum); }

  static Segments segmentsOf(const AnyOrderedSum &sum) {
    return {sum.shape.segments, backend::sumKernels().lanes, longestTile(sum.kind),
            sum.kind != sums::Kind::Double};
  }
  static double *traceOf(const AnyOrderedSum &sum) {
    return sum.history != nullptr ? reinterpret_cast<double *>(sum.outcome + 1) : nullptr;
  }

  /// One window is not worth a launch. Their trace is too rough for a `float` sum.
  static bool plansWindows(const AnyOrderedSum &sum) {
    return tilesOf(sum) > backend::sumKernels().threads &&
           (sum.history == nullptr || sum.kind == sums::Kind::Double);
  }

  static backend::WalkJob jobOf(const AnyOrderedSum &sum) {
    return {sum.memory,     sum.outcome, traceOf(sum), tilesOf(sum),
            sum.tileLength, sum.kind,    mayStop(sum), plansWindows(sum)};
  }

  static void walk(Launch &launch, OrderedSums all) {
    const backend::SumKernels &kernels = backend::sumKernels();
    for (const auto *next = all.begin(); next != all.end();) {
      backend::WalkJobs jobs{};
      int tiles = 0;
      for (; next != all.end() && jobs.count < backend::WalkJobs::capacity; ++next)
        if (const auto &job = jobs.jobs[jobs.count++] = jobOf(**next); job.hasWindows)
          tiles = std::max(tiles, job.tiles);
      if (tiles > 0)
        launch.run(kernels.planWindows, gridOf(jobs.count * roundedUp(tiles, kernels.threads), 0),
                   jobs);
      launch.run(kernels.walk, gridOf(jobs.count, kernels.walkBytes), jobs);
    }
  }
};

AnyOrderedSum::AnyOrderedSum(Launch &launch, sums::Kind kind, const SumShape &shape, double start,
                             Fetching fetching)
    : kind(kind), shape(shape), slab(shape.iterations) {
  guessNothing(zones);
  memory.start = start;
  const double ofIteration = shape.ranks / static_cast<double>(std::max<std::int64_t>(slab, 1));
  launch.require(ofIteration <= mostTerms && shape.ranks < 0x1p53, unmet::size);
  // The device passes over a gap in about a sixty-fourth of the time of one operation on the host.
  launch.require(shape.filling == Full ||
                     shape.ranks <= 0x1p24 + (64 * instance<Attempt>().operations),
                 reason::raggedSum);
  if (!isAlive())
    return;
  each = static_cast<std::int64_t>(ofIteration);
  // A long sum gets more room once the arrays have theirs.
  const std::int64_t threads = backend::sumKernels().threads;
  if (const std::int64_t few = 16 * threads * threads; each * slab > few)
    slab = std::max<std::int64_t>(few / each, 1);

  Workspace &workspace = instance<Attempt>().workspace;
  if (shape.segments > 0)
    history = &instance<Histories>()[{instance<Attempt>().site, workspace.resultCount()}];
  constexpr std::size_t countersOfPair = 4;
  const std::int64_t tiles =
      tilesFor(std::min(each * shape.iterations, std::max(termsOfSlab, each)));
  const std::size_t traced = history != nullptr ? tiles : 0;
  const Workspace::ResultCell *const cell = workspace.resultCell(
      countersOfPair * (tiles + 1), sizeof(sums::Outcome) + (traced * sizeof(double)));
  if (cell == nullptr || !allocate(true)) {
    instance<Attempt>().fail(reason::deviceMemory);
    return;
  }
  memory.board = cell->arrivals.get();
  if (fetching == Fetched || shape.ranks >= longSum || history != nullptr) {
    workspace.expectFetch();
    outcome = reinterpret_cast<sums::Outcome *>(cell->total);
  }
}

bool AnyOrderedSum::takeRoom() {
  const std::int64_t least = slab;
  if (least < shape.iterations && !std::exchange(hasTakenRoom, true) && isAlive()) {
    slab = std::min(shape.iterations, termsOfSlab / each);
    while (slab > least && !allocate(false))
      slab /= 2;
    slab = std::max(slab, least);
  }
  return slab == shape.iterations;
}

std::int64_t AnyOrderedSum::tilesFor(std::int64_t count) const {
  const backend::SumKernels &kernels = backend::sumKernels();
  return roundedUp(std::max(count, shape.segments * kernels.lanes),
                   shape.leaf != 0 ? shape.leaf * kernels.threads : longestTile(kind));
}

bool AnyOrderedSum::allocate(bool isEssential) {
  const Sizes sizes = sizesOf(kind);
  const std::int64_t count = each * slab;
  const bool isWhole = slab == shape.iterations;
  const std::int64_t tiles = isWhole ? tilesFor(count) : roundedUp(count, longestTile(kind));
  const std::int64_t ranks =
      std::max(count, isWhole ? shape.segments * backend::sumKernels().lanes : 0);

  std::int64_t size = 0;
  const auto reserve = [&](std::int64_t bytes) {
    constexpr std::int64_t alignment = 256;
    return std::exchange(size, size + (roundedUp(bytes, alignment) * alignment));
  };
  const std::int64_t total = reserve(sizeof(double));
  const std::int64_t likely = reserve(tiles * sizes.run);
  const std::int64_t other = reserve(tiles * sizes.run);
  const std::int64_t stepCounts = reserve(tiles * std::int64_t{sizeof(int)});
  const std::int64_t steps = reserve(tiles * sums::mostSteps * sizes.step);
  const backend::SumKernels &kernels = backend::sumKernels();
  const std::int64_t windows = roundedUp(tiles, kernels.threads);
  const std::int64_t windowStepCounts = reserve(windows * std::int64_t{sizeof(int)});
  const std::int64_t windowSteps = reserve(windows * kernels.windowSteps * sizes.step);
  const std::int64_t terms = reserve((ranks + longestTile(kind)) * sizes.term);
  Workspace &workspace = instance<Attempt>().workspace;
  char *const base =
      isEssential ? workspace.scratch(static_cast<double>(size)) : workspace.spareScratch(size);
  if (base == nullptr)
    return false;
  memory.terms = base + terms;
  memory.count = count;
  memory.likely = base + likely;
  memory.other = base + other;
  memory.stepCounts = reinterpret_cast<int *>(base + stepCounts);
  memory.steps = base + steps;
  memory.windowStepCounts = reinterpret_cast<int *>(base + windowStepCounts);
  memory.windowSteps = base + windowSteps;
  if (isEssential)
    memory.total = reinterpret_cast<Address>(base + total);
  return true;
}

double AnyOrderedSum::await() {
  if (outcome == nullptr || !isAlive())
    return 0;
  SumPasses::complete(*this);
  instance<Statistics>().bytesToHost += sizeof outcome->sum;
  return outcome->sum;
}

RankSpace rankSpaceOf(const TiledBox &box) {
  RankSpace space{{}, {}, static_cast<unsigned>(box.cells())};
  for (int axis = 0; axis < mostAxes; ++axis)
    space.first[axis] = static_cast<int>(box.axes[axis].first);
  for (int axis = 0; axis + 1 < mostAxes; ++axis)
    space.counts[axis] = divisorFor(std::max<std::int64_t>(box.axes[axis].count, 1));
  return space;
}

Divisor divisorOf(std::int64_t value) { return divisorFor(value); }

void storeAndAdd(Launch &launch, BoxList &boxes, OrderedSums all, KernelStart start) {
  SumPasses::storeAndAdd(launch, boxes, all, start);
}

void describeAndAdd(Launch &launch, OrderedSums all, KernelStart start) {
  SumPasses::describeAndAdd(launch, all, start);
}

void guessAndAdd(Launch &launch, OrderedSums all, KernelStart start) {
  SumPasses::guessAndAdd(launch, all, start);
}

} // namespace looplift
