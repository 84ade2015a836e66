#include "memory/mirror_index.h"

namespace looplift {

void MirrorIndex::insert(std::shared_ptr<Mirror> mirror) {
  const Span hull = mirror->layout.bytes.hull();
  const auto place = std::ranges::partition_point(
      entries, [&](const Item &each) { return each.hull.begin <= hull.begin; });
  updateReach(entries.insert(place, {hull, 0, std::move(mirror)}));
}

void MirrorIndex::erase(const Mirror &mirror) {
  const Span hull = mirror.layout.bytes.hull();
  auto entry = std::ranges::partition_point(
      entries, [&](const Item &each) { return each.hull.begin < hull.begin; });
  while (entry->mirror.get() != &mirror)
    ++entry;
  updateReach(entries.erase(entry));
}

void MirrorIndex::updateReach(std::vector<Item>::iterator from) {
  Address reach = from == entries.begin() ? 0 : std::prev(from)->reach;
  for (; from != entries.end(); ++from) {
    reach = std::max(reach, from->hull.end);
    if (from->reach == reach)
      return;
    from->reach = reach;
  }
}

std::vector<std::shared_ptr<Mirror>> MirrorIndex::overlapping(Span span) const {
  std::vector<std::shared_ptr<Mirror>> found;
  forEachOverlapping(span, [&](const auto &mirror) { found.push_back(mirror); });
  return found;
}

} // namespace looplift
