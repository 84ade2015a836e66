// Boxes of subscripts, with which launch code gives the footprints of stencils.
//   for (i = 1; i < n - 1; i++) for (j = 1; j < n - 1; j++) ... u[(i - 1) * n + j] + u[i * n + j]
//   const Box box{sweep(1, n - 1), sweep(1, n - 1)};
//   u.reads(box, Strides{n, 1}, {{-1, 0}, {0, 0}});
#ifndef LOOPLIFT_LAUNCH_BOX_H
#define LOOPLIFT_LAUNCH_BOX_H

#include "looplift/launch/range.h"

#include <cstddef>
#include <initializer_list>

namespace looplift {

/// A range for each subscript or loop, the outermost first.
template <std::size_t Rank> struct Box {
  Range ranges[Rank];

  template <class... Ranges> constexpr explicit Box(Ranges... each) : ranges{Range(each)...} {}
};

template <class... Ranges> Box(Ranges...) -> Box<sizeof...(Ranges)>;

/// The distance between neighbours, for each of a box's last subscripts.
template <std::size_t Count> struct Strides {
  std::int64_t values[Count];

  template <class... Numbers>
  constexpr Strides(Numbers... each) : values{static_cast<std::int64_t>(each)...} {}
};

template <class... Numbers> Strides(Numbers...) -> Strides<sizeof...(Numbers)>;

template <std::size_t Rank> struct Shift {
  int by[Rank];
};

/// In ascending order. None stands for one that is all zeros.
template <std::size_t Rank> using Offsets = std::initializer_list<Shift<Rank>>;

template <std::size_t Rank> constexpr bool hasCells(const Box<Rank> &box) {
  for (const Range range : box.ranges)
    if (range.empty())
      return false;
  return true;
}

template <std::size_t Rank> constexpr double volumeOf(const Box<Rank> &box) {
  double volume = 1;
  for (const Range range : box.ranges)
    volume *= static_cast<double>(range.size());
  return volume;
}

/// Whether different subscripts name different places: each stride must clear all smaller ones.
template <std::size_t Rank>
constexpr bool areNested(const Box<Rank> &box, const Strides<Rank> &strides) {
  const auto strideOf = [&](std::size_t at) { return detail::magnitude(strides.values[at]); };
  for (std::size_t outer = 0; outer < Rank && hasCells(box); ++outer) {
    std::int64_t reach = 0;
    for (std::size_t inner = 0; inner < Rank; ++inner)
      if (const Range values = box.ranges[inner];
          inner != outer && strideOf(inner) <= strideOf(outer))
        reach = detail::sum(
            reach, detail::product(detail::sum(values.last, -values.first), strideOf(inner)));
    if (box.ranges[outer].size() > 1 && reach >= strideOf(outer))
      return false;
  }
  return true;
}

} // namespace looplift

#endif
