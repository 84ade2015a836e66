// A device array that holds copies of host bytes, and knows which side is newer for each.
//
//   not valid  --upload-->  valid  --a kernel writes-->  valid and dirty
//   not valid  <--the host writes--  valid  <--writeBack--  valid and dirty
//
// A dirty byte is valid in no other mirror. One that is not `certain` may be a malloc header or
// another object's, which the host changes unannounced. It has a snapshot on the host, its value
// when it became dirty, and is written back only if it differs from that.
#ifndef LOOPLIFT_MEMORY_MIRROR_H
#define LOOPLIFT_MEMORY_MIRROR_H

#include "backend/backend.h"
#include "memory/heap.h"
#include "memory/layout.h"
#include "memory/read_ahead.h"
#include "memory/struct_of_arrays.h"
#include "support/ledger.h"

namespace looplift {

struct Mirror {
  /// Fills `starts`.
  void uploadStarts();
  /// For many bytes, this restores the host's order first.
  void appendPieces(const ByteSet &set, std::vector<backend::Piece> &pieces,
                    bool withSnapshots = false);
  /// Makes the host current for the dirty bytes of the set.
  void writeBack(const ByteSet &set);
  /// Forgets the bytes of the set, dirty or not.
  void invalidate(const ByteSet &set);
  /// The part of the set that needs a snapshot to be dirty.
  [[nodiscard]] ByteSet snapshotted(const ByteSet &set) const;
  /// Before a kernel writes bytes that were clean, unless their upload has filled the snapshots.
  void saveSnapshots(const ByteSet &set);
  /// Takes over the contents of a mirror whose bytes all lie in this one, on the device.
  void absorb(Mirror &other);
  void noteChange();
  /// Transposes the structs that start at that offset, unless that has been in vain too often.
  /// While no byte is valid, that takes no kernel.
  void preferStructOfArrays(StructShape shape, std::int64_t origin);
  void restoreOrder();

  Layout layout;
  /// Null while it is dormant: its flat array has been freed, and it is in no index, but views keep
  /// their places in it.
  DeviceBlock cells;
  /// As large as the cells, and never transposed. Only pages that are used take memory.
  std::unique_ptr<char[]> snapshots;
  /// Of a packed layout: its rows' starts.
  DeviceBlock starts;
  Form form;
  /// Changes with the cells' values. No two mirrors ever have the same.
  std::uint64_t version = 0;
  Ledger valid;
  Ledger dirty;
  /// Bytes that a launch has shown to be part of an array.
  Ledger certain;
  /// Every dirty byte has a snapshot, since another thread or a library may store to one that
  /// the kernels leave alone.
  bool careful = false;
  /// Once there are threads, each has mirrors of its own.
  int thread = 0;
  /// Changes when views must look for their place again.
  int generation = 0;
  int growths = 0;
  /// The number of the last launch that used it.
  std::uint64_t lastUse = 0;
  ReadAhead readAhead;
  const char *name = "";
};

} // namespace looplift

#endif
