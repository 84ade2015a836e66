// Runs the slices of looplift/launch/sample.h. All costs are counted, in the operations of Work.
// A picked iteration stands for all of its loop's, as in Knuth's estimate of the size of a tree.
#include "looplift/launch/sample.h"

#include "host/guards.h"
#include "host/process.h"
#include "support/entry.h"
#include "support/probe.h"
#include "support/settings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>
#include <string_view>
#include <vector>

namespace looplift {
namespace {

constexpr double tripCost = 40;
constexpr double cellCost = 40;
constexpr double lineCost = 30'000;
/// About 50 microseconds, which any nest can spare, and 8 ms, which show that it takes seconds.
constexpr double freeCost = 0x1p20;
constexpr double mostCost = 0x1p27;
/// Of the nest's cost as it seems so far: no iteration begins past the first, and none goes on past
/// the second.
constexpr double usualShare = 1.0 / 512;
constexpr double mostShare = 1.0 / 64;
constexpr int mostSamples = 4096;
/// With so many, the dearest is left out, lest one rare iteration make a short nest look long.
constexpr int manySamples = 8;

/// The program's memory as the slice sees it.
class Copies {
public:
  static constexpr Address lineSize = 1024;
  /// Space 0 is the program's. Any other starts as zeros.
  using Place = std::pair<std::uint64_t, Address>;

  /// Null if the cell is unreadable, or not aligned.
  void *cellAt(std::uint64_t space, Address address, std::size_t size) {
    const Place place{space, address & -lineSize};
    auto &[knownPlace, line] = recent[(space + (address / lineSize)) % recent.size()];
    if (line == nullptr || knownPlace != place) {
      knownPlace = place;
      line = lineAt(place);
    }
    return line != nullptr && address % size == 0 ? line + (address % lineSize) : nullptr;
  }

  [[nodiscard]] double cost() const { return lineCost * static_cast<double>(lines.size()); }

private:
  struct alignas(double) Line {
    std::array<char, lineSize> bytes{};
  };

  char *lineAt(const Place &place) {
    const auto [line, isNew] = lines.try_emplace(place);
    char *bytes = line->second.bytes.data();
    return !isNew || place.first != 0 || fetch({place.second, place.second + lineSize}, bytes)
               ? bytes
               : nullptr;
  }

  static bool fetch(Span span, char *into) {
    if (span.empty() || !userMemory.contains(span))
      return false;
    guardRead(span);
    return copyIfReadable(span, into);
  }

  std::map<Place, Line> lines;
  std::array<std::pair<Place, char *>, 61> recent{};
};

class Sampler : public Sample {
public:
  explicit Sampler(std::span<const SampledLoop> loops)
      : loops(loops), weights(loops.size()), present{std::vector<double>(loops.size())},
        total(present), dearest(present) {}

  static Sampler &of(Sample &sample) { return static_cast<Sampler &>(sample); }

  [[nodiscard]] bool wantsMore() const {
    return !hasFailed && taken < mostSamples && isWithin(usualShare);
  }

  void begin() {
    ++taken;
    spent += tripCost;
    std::ranges::fill(present.trips, 0);
    present.operations = 0;
  }

  void end() {
    total.add(present, 1);
    if (present.operations > dearest.operations)
      dearest = present;
    present.operations = 0;
  }

  /// False if the slice has strayed from what the program can do.
  bool conclude(double *means) {
    if (hasFailed)
      return false;
    if (taken >= manySamples) {
      total.add(dearest, -1);
      --taken;
    }
    for (std::size_t at = 0; at < loops.size(); ++at) {
      const double round = loops[at].parent < 0 ? taken : total.trips[loops[at].parent];
      means[at] = round > 0 ? std::max(total.trips[at], 0.0) / round : 0;
    }
    return true;
  }

  /// One trip that stands for so many.
  void count(int loop, double trips) {
    const auto [parent, operations] = loops[loop];
    const double weight = weights[loop] = trips * (parent < 0 ? 1 : weights[parent]);
    present.trips[loop] += weight;
    present.operations += weight * operations;
    spent += tripCost + operations;
  }

  [[nodiscard]] bool mayGoOn() const { return !hasFailed && isWithin(mostShare); }

  /// In [0, 1). The multiples of irrational numbers are evenly spread, however few are taken, and
  /// keep clear of the special cases at the ends and in the middle.
  [[nodiscard]] double placeIn(int loop) const {
    static constexpr std::array primes{2.0, 3.0, 5.0, 7.0, 11.0, 13.0, 19.0};
    const double multiple = taken * std::sqrt(primes[loop % primes.size()]);
    return multiple - std::floor(multiple);
  }

  void *cellAt(std::uint64_t space, Address address, std::size_t size) {
    spent += cellCost;
    void *cell = hasFailed ? nullptr : copies.cellAt(space, address, size);
    hasFailed = cell == nullptr;
    return hasFailed ? &nowhere : cell;
  }

private:
  /// Of the whole nest, by one iteration or summed over several.
  struct Estimate {
    std::vector<double> trips;
    double operations = 0;

    void add(const Estimate &other, double sign) {
      for (std::size_t at = 0; at < trips.size(); ++at)
        trips[at] += sign * other.trips[at];
      operations += sign * other.operations;
    }
  };

  [[nodiscard]] bool isWithin(double share) const {
    const double cost = spent + copies.cost();
    return cost < freeCost ||
           (cost < mostCost && cost * taken < share * (total.operations + present.operations));
  }

  std::span<const SampledLoop> loops;
  /// How many trips the present one of each loop stands for.
  std::vector<double> weights;
  Estimate present;
  Estimate total;
  Estimate dearest;
  Copies copies;
  double spent = 0;
  int taken = 0;
  bool hasFailed = false;
  std::uint64_t nowhere = 0;
};

} // namespace

std::int64_t Sample::pick(int loop, std::int64_t trips) {
  if (trips <= 0)
    return 0;
  Sampler &sampler = Sampler::of(*this);
  sampler.count(loop, static_cast<double>(trips));
  const double place = sampler.placeIn(loop) * static_cast<double>(trips);
  return std::min(static_cast<std::int64_t>(place), trips - 1);
}

bool Sample::trip(int loop) {
  Sampler &sampler = Sampler::of(*this);
  sampler.count(loop, 1);
  return sampler.mayGoOn();
}

void *Sample::copyOf(Address address, std::size_t size) {
  return Sampler::of(*this).cellAt(0, address, size);
}

void *Sample::scratchCell(const char *array, std::initializer_list<std::int64_t> rows,
                          std::int64_t byte, std::size_t size) {
  std::uint64_t space = 0;
  const auto mix = [&](std::uint64_t part) { space = (space + part) * 0x9E3779B97F4A7C15; };
  std::ranges::for_each(std::string_view(array), mix);
  std::ranges::for_each(rows, mix);
  return Sampler::of(*this).cellAt(space | 1, static_cast<Address>(byte), size);
}

bool Sampling::begin(double threads, std::uint64_t hash) {
  // In a signal handler, or in the program's own allocator, nothing may lock or allocate.
  if (looplift_host_only >= looplift_counted_period || Entry::isInside())
    return false;
  isOff = settings.offload != Offload::Auto || deviceIsGone();
  repeatsLeft -= threads < 2 * mostThreads ? 1 : 0;
  mostThreads = threads;
  key = hash;
  hasBegun = true;
  return !isOff;
}

void Sampling::run(std::initializer_list<SampledLoop> loops, void (*slice)(const void *, Sample &),
                   const void *closure, double *means) {
  const Entry entry;
  Sampler sampler(loops);
  while (sampler.wantsMore()) {
    sampler.begin();
    slice(closure, sampler);
    sampler.end();
  }
  isKnown = sampler.conclude(means);
}

} // namespace looplift
