// The C library's generators, for a site that draws from them. Each is an output for finish(): the
// library's state changes only once the site has run, so a site that declines has drawn nothing.
// They decline it if the library is not the glibc that they follow, or if other threads may draw.
#ifndef LOOPLIFT_LAUNCH_DRAWS_H
#define LOOPLIFT_LAUNCH_DRAWS_H

#include "looplift/launch/scalars.h"

namespace looplift {

/// A copy of the state of `rand` and `random`.
class LOOPLIFT_LOCAL Generator {
public:
  /// Before the launch is bound.
  explicit Generator(Launch &launch);

  /// After that: sends the next numbers, while earlier kernels still run.
  void draw(Cells<std::int32_t> to, std::int64_t count) { send(&*to, count); }

  void store() const;
  void handOver(const Site & /*site*/, Agreement /*agreement*/) const {}

private:
  void send(std::int32_t *to, std::int64_t count);

  /// As `initstate` lays it out, at its longest.
  std::uint32_t words[64] = {};
};

/// The state of `drand48`, `lrand48` and `mrand48`, from which threads skip ahead.
struct LOOPLIFT_LOCAL Rand48 {
  static std::uint64_t read(Launch &launch);

  void store() const;
  void handOver(const Site & /*site*/, Agreement /*agreement*/) const {}

  std::uint64_t state;
};

} // namespace looplift

#endif
