#include "launch/inspection.h"

#include "memory/coherence.h"
#include "support/entry.h"

namespace looplift {

std::uint32_t &Visits::bucketOf(std::span<const std::int64_t> indices) {
  std::uint64_t hash = 0;
  for (const std::int64_t index : indices)
    hash = (hash + index) * 0x9E3779B97F4A7C15;
  for (hash >>= 32;; ++hash) {
    std::uint32_t &bucket = buckets[hash & (buckets.size() - 1)];
    if (bucket == 0 || std::ranges::equal(indicesOf(bucket - 1), indices))
      return bucket;
  }
}

std::size_t Visits::rowOf(std::span<const std::int64_t> indices) {
  rank = indices.size();
  if (buckets.size() <= 2 * rows.size()) {
    buckets.assign(std::max<std::size_t>(16, 4 * buckets.size()), 0);
    for (std::size_t row = 0; row < rows.size(); ++row)
      bucketOf(indicesOf(row)) = row + 1;
  }
  std::uint32_t &bucket = bucketOf(indices);
  if (bucket == 0) {
    keys.insert(keys.end(), indices.begin(), indices.end());
    rows.emplace_back();
    bucket = rows.size();
  }
  return bucket - 1;
}

void Visits::add(Use use, std::span<const std::int64_t> indices, Range bytes) {
  if (rows.empty() || !std::ranges::equal(indicesOf(lastRow), indices, std::equal_to()))
    lastRow = rowOf(indices);
  Range &extent = (use & Write) != 0 ? rows[lastRow].written : rows[lastRow].read;
  extent = hull(extent, bytes);
}

std::shared_ptr<const TouchList> Visits::finish() {
  if (rows.empty())
    return nullptr;
  auto touches = std::make_shared<TouchList>();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    touches->add(Read, Certain, indicesOf(row), rows[row].read);
    touches->add(Write, Certain, indicesOf(row), rows[row].written);
  }
  *this = {};
  return touches;
}

bool Inspection::isCurrent() const {
  return holds(watch) && std::ranges::all_of(versions, [](const auto &known) {
           return known.first->version == known.second;
         });
}

void Preference::review(std::vector<std::shared_ptr<Inspection>> &inspections) {
  constexpr std::int64_t runsThatPay = 256;
  constexpr int enough = 2;
  isPreferred = true;
  if (pause > 0) {
    --pause;
    return;
  }
  int weight = 0;
  std::erase_if(inspections, [&](const auto &inspection) {
    if (inspection->isCurrent())
      return false;
    // What a kernel has rewritten would have to be fetched too.
    weight = std::max(weight, instance<Coherence>().anyDirty(inspection->steering) ? enough : 1);
    return true;
  });
  disappointments = ++runsSinceInspection < runsThatPay ? disappointments + weight : 0;
  if (disappointments < enough && newInARow <= maxInspections)
    return;
  inspections.clear();
  beginPause();
}

void Preference::beginPause() {
  constexpr std::int64_t firstPause = 1024;
  pause = lastPause = std::max(4 * lastPause, firstPause);
  disappointments = 0;
  newInARow = 0;
}

void Preference::noteUse(bool isNew) {
  newInARow = isNew ? newInARow + 1 : 0;
  runsSinceInspection = isNew ? 0 : runsSinceInspection;
}

} // namespace looplift
