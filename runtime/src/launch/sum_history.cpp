#include "launch/sum_history.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

namespace looplift {
namespace {

constexpr sums::Zone unusedZone{UINT_MAX, UINT_MAX, 0};
constexpr int longestPause = 1024;
/// Groups that are tried at once, since the device idles during a guess.
constexpr std::size_t stride = 12;

/// The binade of both, or zero. Half an ulp must be a normal number there.
template <class Sum> unsigned commonBinade(double first, double second) {
  const auto low = static_cast<Sum>(first);
  const unsigned binade = sums::binadeOf(low);
  const Sum ulp = sums::middleOf<Sum>(binade, 1) - sums::middleOf<Sum>(binade);
  return binade == sums::binadeOf(static_cast<Sum>(second)) && std::isnormal(ulp / 2) ? binade : 0;
}

unsigned tilesOfGroup(unsigned binade, const Segments &segments) {
  return binade != 0 ? 1 : segments.lanes / 2;
}

} // namespace

void guessNothing(sums::Zones &zones) {
  std::ranges::fill(zones.all, unusedZone);
  zones.all[0] = {};
}

std::int64_t termsUnder(const sums::Zones &zones, const Segments &segments) {
  const sums::Zone &zone =
      zones.all[zones.find(&sums::Zone::firstSegment, static_cast<unsigned>(segments.count))];
  return (std::int64_t{zone.firstTile} * segments.tileLength) +
         ((segments.count - zone.firstSegment) * (zone.binade != 0 ? 2 : segments.lanes));
}

/// The sum goes on growing by its last factor, give or take a few times that rule's last error.
unsigned SumHistory::binadeOf(std::size_t first, std::size_t end, bool isFloat) const {
  const auto leeway = [&](std::size_t at) {
    return std::copysign((3 * std::abs(last[at] - (growthBefore * lastButOne[at]))) +
                             (std::abs(last[at]) / (isFloat ? 256 : 1024)),
                         last[at]);
  };
  if (end >= last.size() || !(std::abs(last[first]) <= std::abs(last[end])))
    return 0;
  const double low = growth * (last[first] - leeway(first));
  const double high = growth * (last[end] + leeway(end));
  return isFloat ? commonBinade<float>(low, high) : commonBinade<double>(low, high);
}

bool SumHistory::guess(sums::Zones &zones, const Segments &segments) {
  guessNothing(zones);
  const auto groups = static_cast<std::size_t>(segments.groups());
  if (pause > 0) {
    --pause;
    return false;
  }
  if (last.size() != groups + 1 || lastButOne.size() != groups + 1)
    return false;
  int zone = 0;
  unsigned tile = 0;
  for (std::size_t group = 0, taken = 1; group < groups; group += taken) {
    // The last zone that can be used is stored, and one more ends the list.
    const auto next = [&] {
      return zone + 3 < sums::Zones::capacity ? binadeOf(group, group + taken, segments.isFloat)
                                              : 0;
    };
    taken = stride;
    unsigned binade = next();
    if (binade == 0) {
      taken = 1;
      binade = next();
    }
    if (binade != zones.all[zone].binade)
      zones.all[group == 0 ? 0 : ++zone] = {static_cast<unsigned>(group * segments.ofGroup()), tile,
                                            binade};
    tile += taken * tilesOfGroup(binade, segments);
  }
  penalty = std::max(penalty - 1, 0);
  return zone > 0 || zones.all[0].binade != 0;
}

void SumHistory::learn(const sums::Zones &zones, const Segments &segments, const double *trace,
                       double total) {
  last.swap(lastButOne);
  last.clear();
  const sums::Zone *zone = zones.all;
  for (std::int64_t segment = 0; segment < segments.count; segment += segments.ofGroup()) {
    zone += zone[1].firstSegment <= segment ? 1 : 0;
    last.push_back(*trace);
    trace += tilesOfGroup(zone->binade, segments);
  }
  last.push_back(total);
  const double factor = lastButOne.empty() ? 1 : total / lastButOne.back();
  growthBefore = std::exchange(growth, std::isnormal(factor) && factor > 0 ? factor : 1);
}

void SumHistory::noteWrongGuess() { pause = penalty = std::min((2 * penalty) + 4, longestPause); }

void SumHistory::forget() { last.clear(); }

} // namespace looplift
