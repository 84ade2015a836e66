#include "ir/site/Premises.h"

#include <algorithm>
#include <iterator>

namespace looplift::ir {

void Premises::add(Premises more) {
  std::ranges::move(more.checks, std::back_inserter(checks));
  std::ranges::move(more.touches, std::back_inserter(touches));
  std::ranges::move(more.inspectors, std::back_inserter(inspectors));
  std::ranges::move(more.traces, std::back_inserter(traces));
}

void Premises::require(Expr holds, Check::Risk risk) {
  if (holds != boolean(true))
    checks.push_back({holds, risk});
}

} // namespace looplift::ir
