// Walks an array's pointer tables, to learn which host bytes a launch touches.
//   if (sparse[i] && sparse[i][j]) a[i][j][k] += sparse[i][j][k];
// Only touched rows are visited. What is only Possible is probed first and left out if it cannot be
// read, so a walk never faults. Within one row of a table, the touched bytes are taken as a hull.
#ifndef LOOPLIFT_LAUNCH_FOOTPRINT_H
#define LOOPLIFT_LAUNCH_FOOTPRINT_H

#include "launch/request.h"

namespace looplift {

struct Footprint {
  /// Of its bytes and its tables.
  Span hull;
  ByteSet all;
  /// The bytes whose old values matter.
  ByteSet needed;
  ByteSet written;
  ByteSet overwritten;
  ByteSet certain;
  /// The pointers that were followed.
  ByteSet tables;
  bool hasPossible = false;
  /// The program stores to every written byte, so no other thread may.
  bool storesAll = true;
  /// Set if the rest is not to be trusted.
  const char *failure = nullptr;
};

struct Walk {
  Footprint footprint;
  Layout layout;
};

/// For a site that never launches, no layout is made and only tables are probed. A walk that runs
/// beside others gives nothing if it meets a table that is newer on the device.
std::optional<Walk> walk(const Request &request, bool besideOthers = false);

} // namespace looplift

#endif
