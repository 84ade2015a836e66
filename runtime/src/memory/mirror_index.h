// Finds the mirrors whose hull overlaps a span. Hulls overlap each other where rows of several
// arrays were allocated in turn.
#ifndef LOOPLIFT_MEMORY_MIRROR_INDEX_H
#define LOOPLIFT_MEMORY_MIRROR_INDEX_H

#include "memory/mirror.h"

namespace looplift {

class MirrorIndex {
public:
  /// A mirror's layout must not change while it is in the index.
  void insert(std::shared_ptr<Mirror> mirror);
  void erase(const Mirror &mirror);
  [[nodiscard]] bool empty() const { return entries.empty(); }
  void clear() { entries.clear(); }

  /// `visit` must not change the index. Returns the widest span round `span` that no other
  /// mirror's hull overlaps.
  template <class Visit> Span forEachOverlapping(Span span, Visit visit) const {
    auto entry = std::ranges::partition_point(
        entries, [&](const Item &each) { return each.hull.begin < span.end; });
    Span clear{0, entry == entries.end() ? allMemory.end : entry->hull.begin};
    while (entry != entries.begin()) {
      --entry;
      if (entry->reach <= span.begin)
        return {std::max(clear.begin, entry->reach), clear.end};
      if (entry->hull.end > span.begin)
        visit(entry->mirror);
      else
        clear.begin = std::max(clear.begin, entry->hull.end);
    }
    return clear;
  }

  [[nodiscard]] std::vector<std::shared_ptr<Mirror>> overlapping(Span span) const;

private:
  struct Item {
    Span hull;
    /// The furthest end of this hull and those before it.
    Address reach;
    std::shared_ptr<Mirror> mirror;
  };

  void updateReach(std::vector<Item>::iterator from);

  /// Sorted by where their hulls begin.
  std::vector<Item> entries;
};

} // namespace looplift

#endif
