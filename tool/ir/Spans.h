// How stretches of the user's text lie to each other.
#pragma once

#include "ir/Source.h"

#include <tuple>

namespace looplift::ir {

inline bool encloses(const Span &outer, const Span &inner) {
  return outer.begin <= inner.begin && inner.end <= outer.end;
}

/// The order of the text, with each span before those that it encloses.
struct OuterFirst {
  bool operator()(const Span &first, const Span &second) const {
    return std::tie(first.begin, second.end) < std::tie(second.begin, first.end);
  }
};

} // namespace looplift::ir
