// Sites with ordered sums, as the translator would write them. Each must run on the device.
#ifndef LOOPLIFT_TESTS_RUNTIME_SUM_SITES_H
#define LOOPLIFT_TESTS_RUNTIME_SUM_SITES_H

#include "looplift/templates/ordered_sum.h"

#include <vector>

namespace sites {

/// Whether the kernel stores its terms, or describes them in tiles of long or short leaves.
enum class Adding : std::uint8_t { Stored, Tiled, ShortTiled };

/// The threads of a tile.
int tileThreads();

/// for (i...) sum += terms[i]; from `start`.
template <class Sum, class Term>
Sum addUp(looplift::Site &site, Adding way, Sum start, const std::vector<Term> &terms);

template <class Sum> struct Guessed {
  Sum total;
  /// The terms that its kernels stored, and how many kernels there were.
  std::int64_t stored;
  int runs;
};

/// The same over a box of rows, by segments.
template <class Sum, class Term, int Axes>
Guessed<Sum> addGuessing(looplift::Site &site, Sum start, const std::vector<Term> &terms, int width,
                         int height);

struct Moments {
  double positive;
  float squares;
  int runs;
};

/// Over the inside of a cube, with j going down:
///   if (a[i][j][k] > 0) positive += a[i][j][k];
///   squares += a[i][j][k] * a[i][j][k];
Moments moments(looplift::Site &site, Adding way, const std::vector<double> &a, int side);

} // namespace sites

#endif
