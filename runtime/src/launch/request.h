// What a launch says of one array: its access path, and the boxes that it touches.
// Equal requests have equal footprints, as long as no table changes.
#ifndef LOOPLIFT_LAUNCH_REQUEST_H
#define LOOPLIFT_LAUNCH_REQUEST_H

#include "memory/layout.h"

#include <numeric>

namespace looplift {

/// Rows of a flat array that a nest stores to, without the walls between them.
struct Lattice {
  static constexpr int mostAxes = 3;

  /// In bytes, of the first row.
  std::int64_t first = 0;
  std::int64_t size = 0;
  std::array<std::int64_t, mostAxes> counts{1, 1, 1};
  std::array<std::int64_t, mostAxes> strides{};

  bool operator==(const Lattice &) const = default;
};

/// One box, as a view of words: its kind, its bytes, and then its indices.
class Touch {
public:
  static constexpr std::int64_t possibleBit = 8;
  /// The program stores to every byte, as it does for an Overwrite.
  static constexpr std::int64_t storesAllBit = 16;
  static constexpr std::size_t wordsFor(int rank) { return 3 + 2 * static_cast<std::size_t>(rank); }

  explicit Touch(const std::int64_t *words) : words(words) {}

  [[nodiscard]] bool certain() const { return (words[0] & possibleBit) == 0; }
  [[nodiscard]] bool writes() const { return (words[0] & Write) != 0; }
  [[nodiscard]] bool overwrites() const { return certain() && (words[0] & Overwrite) == Overwrite; }
  [[nodiscard]] bool storesAll() const { return overwrites() || (words[0] & storesAllBit) != 0; }
  [[nodiscard]] Range bytes() const { return {words[1], words[2]}; }
  [[nodiscard]] Range indices(int level) const {
    return {words[3 + 2 * level], words[4 + 2 * level]};
  }

private:
  const std::int64_t *words;
};

/// Touches, one after another. Clearing keeps the storage, so a launch allocates nothing.
class TouchList {
public:
  void clear() {
    used = 0;
    lattices.clear();
  }
  [[nodiscard]] bool empty() const { return used == 0; }
  /// `indices` holds ranges or single values. A box with an empty range adds nothing.
  template <class List>
  void add(Use use, Certainty certainty, const List &indices, Range bytes, bool storesAll = false) {
    const std::size_t size = Touch::wordsFor(static_cast<int>(indices.size()));
    if (words.size() < used + size) [[unlikely]]
      words.resize(2 * used + size);
    std::int64_t *word = words.data() + used;
    *word++ = use | (certainty == Possible ? Touch::possibleBit : 0) |
              (storesAll ? Touch::storesAllBit : 0);
    *word++ = bytes.first;
    *word++ = bytes.last;
    bool empty = bytes.empty();
    for (const Range range : indices) {
      *word++ = range.first;
      *word++ = range.last;
      empty |= range.empty();
    }
    used += empty ? 0 : size;
  }
  void append(const TouchList &other) {
    words.resize(used);
    words.insert(words.end(), other.words.data(), other.words.data() + other.used);
    used = words.size();
    lattices.insert(lattices.end(), other.lattices.begin(), other.lattices.end());
  }
  /// Moves the ends of each touch's bytes outwards, to multiples of a power of two.
  void widenTo(std::int64_t granule, int rank) {
    for (std::size_t word = 0; word < used; word += Touch::wordsFor(rank)) {
      words[word + 1] &= -granule;
      words[word + 2] |= granule - 1;
    }
  }
  void appendTo(std::vector<Touch> &touches, int rank) const {
    for (std::size_t word = 0; word < used; word += Touch::wordsFor(rank))
      touches.emplace_back(&words[word]);
  }
  [[nodiscard]] std::uint64_t hash() const {
    return std::accumulate(words.data(), words.data() + used, std::uint64_t{0},
                           [](std::uint64_t sum, std::uint64_t word) { return (33 * sum) + word; });
  }
  bool operator==(const TouchList &other) const {
    // Lists are short, and a call of memcmp would take longer.
    return used == other.used && lattices == other.lattices &&
           std::equal(words.data(), words.data() + used, other.words.data(), std::equal_to());
  }

  /// Each lies within one of the touches.
  std::vector<Lattice> lattices;

private:
  std::vector<std::int64_t> words;
  std::size_t used = 0;
};

struct Request {
  Address root = 0;
  int unit = 1;
  int rank = 0;
  int thread = 0;
  /// Its site never launches, so it needs no layout.
  bool hostOnly = false;
  /// It stands for several arrays that coincide, so one may read what another overwrites.
  bool joint = false;
  /// See Array::mayBePacked().
  bool mayBePacked = false;
  /// With any, the program may never reach even a Certain box.
  Exits exits = Exits::None;
  std::array<Table, maxTables> tables{};
  TouchList touches;
  /// What inspections found, and boxes that were recalled. Compared by identity.
  std::vector<std::shared_ptr<const TouchList>> shared;

  [[nodiscard]] bool hasSamePath(const Request &other) const {
    return root == other.root && rank == other.rank &&
           std::equal(
               tables.begin(), tables.begin() + rank, other.tables.begin(),
               [](Table a, Table b) { return a.stride == b.stride && a.offset == b.offset; });
  }
  [[nodiscard]] std::uint64_t hash() const { return root ^ touches.hash(); }
  bool operator==(const Request &other) const {
    return hasSamePath(other) && unit == other.unit && thread == other.thread &&
           joint == other.joint && exits == other.exits && mayBePacked == other.mayBePacked &&
           touches == other.touches && shared == other.shared;
  }
  [[nodiscard]] std::vector<Touch> allTouches() const {
    std::vector<Touch> all;
    touches.appendTo(all, rank);
    for (const auto &list : shared)
      list->appendTo(all, rank);
    return all;
  }
};

} // namespace looplift

#endif
