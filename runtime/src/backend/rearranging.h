// Work on mirrors that both back ends do alike, one word or cell at a time. nvcc compiles it too.
#ifndef LOOPLIFT_BACKEND_REARRANGING_H
#define LOOPLIFT_BACKEND_REARRANGING_H

#include "looplift/launch/cell_block.h"

#ifdef __CUDACC__
#define LOOPLIFT_ON_DEVICE __device__
#else
#define LOOPLIFT_ON_DEVICE
#endif

namespace looplift::backend {

/// Two allocations of one size are about to change owners, in place of a copy. Outside the cells
/// that are overwritten next, each gets what its next owner should find.
struct Shell {
  static constexpr std::int64_t wordSize = 4;

  char *source;
  char *target;
  std::int64_t size;
  /// Both ordered, and in the source.
  CellBlock overwritten;
  CellBlock copied;

  [[nodiscard]] constexpr std::int64_t words() const {
    return (size - (overwritten.cells() * overwritten.width)) / wordSize;
  }

  LOOPLIFT_ON_DEVICE void mend(std::int64_t word) const {
    const std::int64_t offset =
        offsetOf(word, reinterpret_cast<char *>(overwritten.first) - source);
    auto &from = *reinterpret_cast<std::uint32_t *>(source + offset);
    auto &to = *reinterpret_cast<std::uint32_t *>(target + offset);
    const std::uint32_t value = from;
    if (!copied.contains(reinterpret_cast<unsigned long>(&from)))
      from = to;
    to = value;
  }

  /// Words are numbered: before the cells, between rows, between planes, and after the cells.
  [[nodiscard]] constexpr std::int64_t offsetOf(std::int64_t word, std::int64_t head) const {
    const CellBlock &box = overwritten;
    std::int64_t byte = word * wordSize;
    if (byte < head)
      return byte;
    byte -= head;
    for (int axis = 1; axis < 3; ++axis) {
      const std::int64_t gap = box.strides[axis] - box.span(axis);
      const std::int64_t inPlane = gap * (box.counts[axis] - 1);
      const std::int64_t all = axis == 1 ? inPlane * box.counts[2] : inPlane;
      if (byte < all)
        return head + (byte / inPlane * box.strides[2]) +
               (byte % inPlane / gap * box.strides[axis]) + box.span(axis) + (byte % gap);
      byte -= all;
    }
    return head + box.span() + byte;
  }
};

/// Matrices of words that follow each other, each to be transposed in place.
struct Transposition {
  char *first;
  std::int64_t blocks;
  int rows;
  int columns;
  int wordSize;

  [[nodiscard]] constexpr int sourceOf(int word) const {
    return (word % rows * columns) + (word / rows);
  }
};

/// Zero at first.
struct alignas(256) DictionaryWork {
  /// Of each row that is taken.
  unsigned long long hashes[dictionaryRows];
  volatile unsigned failed;
};

/// Numbers the distinct tuples of the columns' cells.
struct DictionaryJob {
  CellBlock columns[mostDictionaryColumns];
  int columnCount;
  CellBlock index;
  char *rows;
  int rowBytes;
  DictionaryWork *work;

  /// Finds or makes a row with the cell's hash. `claim` stores to a slot that is zero, atomically,
  /// and returns what was there.
  template <class Claim> LOOPLIFT_ON_DEVICE void number(std::int64_t cell, Claim claim) const {
    if (work->failed != 0)
      return;
    unsigned long long hash = 0;
    forEachWord(cell, [&](int /*at*/, std::uint32_t word) {
      hash = (hash ^ (hash >> 29U) ^ word) * 0x9E3779B97F4A7C15U + 1;
    });
    for (unsigned tries = 0; tries < dictionaryRows; ++tries) {
      const unsigned row = ((hash >> 56U) + tries) % dictionaryRows;
      const unsigned long long seen = claim(work->hashes[row], hash | 1U);
      if (seen == 0)
        forEachWord(cell, [&](int at, std::uint32_t word) { wordsOf(row)[at] = word; });
      if (seen == 0 || seen == (hash | 1U)) {
        *cellIn<unsigned char>(index, cell) = row;
        return;
      }
    }
    work->failed = 1;
  }

  /// Afterwards: equal hashes are not yet equal bits.
  LOOPLIFT_ON_DEVICE void confirm(std::int64_t cell) const {
    if (work->failed != 0)
      return;
    const std::uint32_t *row = wordsOf(*cellIn<unsigned char>(index, cell));
    forEachWord(cell, [&](int at, std::uint32_t word) {
      if (row[at] != word)
        work->failed = 1;
    });
  }

private:
  template <class T>
  LOOPLIFT_ON_DEVICE static T *cellIn(const CellBlock &block, std::int64_t cell) {
    const std::int64_t row = cell / block.counts[0];
    return reinterpret_cast<T *>(block.first + (cell % block.counts[0] * block.strides[0]) +
                                 (row % block.counts[1] * block.strides[1]) +
                                 (row / block.counts[1] * block.strides[2]));
  }
  [[nodiscard]] LOOPLIFT_ON_DEVICE std::uint32_t *wordsOf(unsigned row) const {
    return reinterpret_cast<std::uint32_t *>(rows + (row * rowBytes));
  }
  template <class Visit> LOOPLIFT_ON_DEVICE void forEachWord(std::int64_t cell, Visit visit) const {
    int at = 0;
    for (int column = 0; column < columnCount; ++column)
      for (int word = 0; word < columns[column].width / 4; ++word)
        visit(at++, cellIn<const std::uint32_t>(columns[column], cell)[word]);
  }
};

} // namespace looplift::backend

#endif
