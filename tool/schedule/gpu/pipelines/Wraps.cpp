#include "schedule/gpu/pipelines/Wraps.h"

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;

/// For each size that is not known. It suits masks too.
constexpr std::int64_t AnySize = 64;

/// In terms of the counter alone.
Expr withAnySizes(Expr value, Expr counter, const SiteIR &site) {
  return rewrite(value, [&](Expr part) -> Expr {
    if (part->op != Op::Variable || part == counter || !isInteger(part->type))
      return {};
    const auto known = std::ranges::find(site.before, part, &Definition::variable);
    return known == site.before.end() || hasLoad(known->value)
               ? integer(part->type, AnySize)
               : withAnySizes(known->value, counter, site);
  });
}

} // namespace

std::optional<int> guessWrap(Expr subscript, const Axis &axis, const SiteIR &site) {
  const Expr counter = axis.counter;
  const std::optional<std::int64_t> first = asInteger(withAnySizes(axis.first, counter, site));
  const std::optional<std::int64_t> limit = asInteger(withAnySizes(axis.limit, counter, site));
  if (!first || !limit || *limit <= *first || hasLoad(subscript))
    return std::nullopt;
  const Expr example = withAnySizes(subscript, counter, site);
  const auto valueAt = [&](std::int64_t at) {
    return asInteger(substitute(example, {{counter, integer(counter->type, *first + at)}}));
  };
  const std::int64_t count = *limit - *first;
  const std::int64_t by = valueAt(count / 2).value_or(*limit) - *first - (count / 2);
  const auto goesRound = [&](std::int64_t at) {
    return valueAt(at) == *first + ((at + by + count) % count);
  };
  // A loop over taps has a trip that goes round by 0.
  return std::abs(by) < std::min<std::int64_t>(count, AnySize) && goesRound(0) &&
                 goesRound(count - 1)
             ? std::optional(static_cast<int>(by))
             : std::nullopt;
}

} // namespace looplift::gpu
