// How a scan makes one value of two. See looplift/templates/scan.h.
#ifndef LOOPLIFT_LAUNCH_JOIN_H
#define LOOPLIFT_LAUNCH_JOIN_H

#include <cstdint>

namespace looplift {

/// With a comparison, the later value wins if it stands in that relation to the earlier, or if the
/// earlier is a NaN.
enum class Join : std::uint8_t {
  Add,
  Multiply,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  LessEqual,
  Greater,
  GreaterEqual
};

/// Real ones are only compared.
enum class Numbers : std::uint8_t { Unsigned, Signed, Real };

struct Joining {
  Join join;
  Numbers numbers;
  /// Of a value: 4 or 8.
  int size;
  std::uint64_t identity;
};

} // namespace looplift

#endif
