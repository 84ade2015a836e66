// How threads settle who has a cell that data choose. looplift/templates/owners.h makes the tables.
//
//   if (!claimToStore(owners, 8, f[p], thread)) fail;       no other thread has used f[p]
//   bid(owners, 8, a[list[i]], i);                          and then, in the next kernel:
//   if (wins(owners, 8, a[list[i]], i)) a[list[i]] = b[i];
//
// A table has a word for each cell, which is zero at first. Cells go by their device addresses, and
// no two start within `cellBytes`.
#ifndef LOOPLIFT_DEVICE_OWNERS_H
#define LOOPLIFT_DEVICE_OWNERS_H

#include "looplift/device/device.h"

namespace looplift {

/// Threads are numbered from zero to short of this.
constexpr std::int64_t mostOwners = 1 << 30;

namespace detail {

template <class T>
__device__ __forceinline__ unsigned &ownerOf(Address table, int cellBytes, const T &cell) {
  const Address word = reinterpret_cast<Address>(&cell) / static_cast<Address>(cellBytes);
  return *reinterpret_cast<unsigned *>(table + (word * sizeof(unsigned)));
}

/// The word of a cell that one thread has loaded. It is one more once that may store to it.
__device__ __forceinline__ unsigned loadedBy(std::int64_t thread) {
  return 2 * (static_cast<unsigned>(thread) + 1);
}
constexpr unsigned loadedBySeveral = 1;

} // namespace detail

/// False if another thread has claimed the cell.
template <class T>
__device__ __forceinline__ bool claimToStore(Address table, int cellBytes, const T &cell,
                                             std::int64_t thread) {
  unsigned &word = detail::ownerOf(table, cellBytes, cell);
  const unsigned loaded = detail::loadedBy(thread);
  const unsigned seen = glanceAt(word);
  if (seen == loaded + 1)
    return true;
  const unsigned before = compareAndSwap(word, 0, loaded + 1);
  return before == 0 || before == loaded + 1 ||
         (before == loaded && compareAndSwap(word, loaded, loaded + 1) == loaded);
}

/// False if another thread has claimed the cell to store to it.
template <class T>
__device__ __forceinline__ bool claimToLoad(Address table, int cellBytes, const T &cell,
                                            std::int64_t thread) {
  unsigned &word = detail::ownerOf(table, cellBytes, cell);
  const unsigned loaded = detail::loadedBy(thread);
  const auto allows = [&](unsigned seen) {
    return seen == detail::loadedBySeveral || seen / 2 == loaded / 2;
  };
  if (allows(glanceAt(word)))
    return true;
  const unsigned before = compareAndSwap(word, 0, loaded);
  if (before == 0 || allows(before))
    return true;
  if (before % 2 != 0)
    return false;
  const unsigned since = compareAndSwap(word, before, detail::loadedBySeveral);
  return since == before || since == detail::loadedBySeveral;
}

template <class T>
__device__ __forceinline__ void bid(Address table, int cellBytes, const T &cell,
                                    std::int64_t thread) {
  unsigned &word = detail::ownerOf(table, cellBytes, cell);
  if (glanceAt(word) < static_cast<unsigned>(thread))
    raiseTo(word, static_cast<unsigned>(thread));
}

/// For a thread that has made a bid for the cell: whether no later one has.
template <class T>
__device__ __forceinline__ bool wins(Address table, int cellBytes, const T &cell,
                                     std::int64_t thread) {
  return detail::ownerOf(table, cellBytes, cell) == static_cast<unsigned>(thread);
}

// A table of turns has a key for each of `count` iterations, and after those the iterations in the
// order of their keys. One with the key zero has a turn to itself.

template <class T>
__device__ __forceinline__ void noteTurn(Address turns, int cellBytes, const T &cell,
                                         std::int64_t iteration) {
  const Address word = reinterpret_cast<Address>(&cell) / static_cast<Address>(cellBytes);
  reinterpret_cast<unsigned *>(turns)[iteration] = static_cast<unsigned>((2 * word) + 1);
}

__device__ __forceinline__ std::int64_t turnAt(Address turns, std::int64_t count,
                                               std::int64_t place) {
  return reinterpret_cast<const unsigned *>(turns)[count + place];
}

/// Whether the iteration at that place has the cell of the one before it.
__device__ __forceinline__ bool sharesTurn(Address turns, std::int64_t count, std::int64_t place) {
  if (place == 0 || place == count)
    return false;
  const auto *keys = reinterpret_cast<const unsigned *>(turns);
  const unsigned key = keys[turnAt(turns, count, place)];
  return key != 0 && key == keys[turnAt(turns, count, place - 1)];
}

} // namespace looplift

#endif
