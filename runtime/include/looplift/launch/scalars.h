// Hands what a site has found for the user's scalars to the program or, under LOOPLIFT_CHECK, to
// the check.
//   return finish(launch, site, Agreement::Roughly, copied("sum", sum_at, sum));
#ifndef LOOPLIFT_SCALARS_H
#define LOOPLIFT_SCALARS_H

#include "looplift/launch/launch.h"

namespace looplift {

enum class Agreement : std::uint8_t {
  /// No kernel has a part in the values.
  Unchecked,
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

/// For an array that each thread had a copy of, and that nothing reads afterwards.
LOOPLIFT_LOCAL void expectNothing(const Site &site, const char *array);

template <class T>
void expect(const Site &site, const char *name, const void *place, T value, Agreement agreement) {
  ExpectedScalar scalar{name, place, detail::cellTypeOf<T>, sizeof(T), agreement, {}};
  __builtin_memcpy(scalar.value, &value, sizeof(T));
  expect(site, scalar);
}

/// From the start of a static local's section, which is null if the compiler has dropped its
/// function. The program then never reaches the variable, so any place will do.
inline void *placeOfStatic(void *const *start) {
  static thread_local std::uint64_t spare = 0;
  return start != nullptr ? *start : &spare;
}

/// A scalar that the site assigns.
template <class T> struct Output {
  const char *name;
  void *place;
  T value;
  /// The place is that of a copy, which the site's text assigns to the variable.
  bool isCopy;
  bool isStored;

  void store() const {
    if (isStored)
      __builtin_memcpy(place, &value, sizeof value);
  }

  void handOver(const Site &site, Agreement agreement) const {
    if (agreement != Agreement::Unchecked)
      expect(site, name, isCopy ? nullptr : place, value, agreement);
  }
};

template <class T> Output<T> copied(const char *name, void *copy, T value) {
  return {name, copy, value, true, true};
}

template <class T> Output<T> assigned(const char *name, void *place, T value) {
  return {name, place, value, false, true};
}

/// Leaves alone a scalar behind a pointer that the program may never have stored to.
template <class T> Output<T> changed(const char *name, Address place, T before, T after) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is the bits that matter.
  const bool differs = __builtin_memcmp(&before, &after, sizeof after) != 0;
  return {name, reinterpret_cast<void *>(place), after, false, differs};
}

/// An array whose cells the kernels leave as they were, since nothing reads them.
struct Abandoned {
  const char *name;

  void store() const {}
  void handOver(const Site &site, Agreement /*agreement*/) const { expectNothing(site, name); }
};

/// As Launch::finish().
template <class... Outputs>
bool finish(Launch &launch, const Site &site, Agreement agreement, const Outputs &...outputs) {
  const bool done = launch.finish();
  ((done ? outputs.store() : outputs.handOver(site, agreement)), ...);
  return done;
}

} // namespace looplift

#endif
