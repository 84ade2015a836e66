// Under LOOPLIFT_CHECK, the launch code hands over what its kernels found for the user's scalars.
//   if (!launch.finish()) { expect(site, "sum", nullptr, sum, Agreement::Roughly); return 0; }
#ifndef LOOPLIFT_SCALARS_H
#define LOOPLIFT_SCALARS_H

#include "looplift/launch/launch.h"

namespace looplift {

enum class Agreement : std::uint8_t {
  Exactly,
  /// A reordered sum, which cancellation can make differ by any factor. That is no failure.
  Roughly,
};

struct ExpectedScalar {
  const char *name;
  /// Null for a variable whose value the site's text hands to looplift_check_scalar().
  const void *place;
  CellType type;
  std::size_t size;
  Agreement agreement;
  char value[sizeof(double)];
};

/// Does nothing unless the site's results have just been kept for a check.
LOOPLIFT_LOCAL void expect(const Site &site, const ExpectedScalar &scalar);

/// For a work array that each thread had a copy of, and that nothing reads afterwards.
LOOPLIFT_LOCAL void expectNothing(const Site &site, const char *array);

template <class T>
void expect(const Site &site, const char *name, const void *place, T value, Agreement agreement) {
  ExpectedScalar scalar{name, place, detail::cellTypeOf<T>, sizeof(T), agreement, {}};
  __builtin_memcpy(scalar.value, &value, sizeof(T));
  expect(site, scalar);
}

} // namespace looplift

#endif
