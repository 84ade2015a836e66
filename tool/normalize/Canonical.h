// One spelling for expressions that compute the same, so that they can be compared.
//   (&a[i])[1] and a[i + 1]      x > y and y < x      fabs(x) and x with its sign bit cleared
#pragma once

#include "ir/Polynomial.h"

namespace looplift::normalize {

/// Only for comparing: it loses the names of members and the sizes of elements.
ir::Expr canonical(ir::Expr expr);

/// Gives integers and addresses as polynomials. Of atoms that compute the same, the first that it
/// has seen stands for all.
class Sums {
public:
  ir::Polynomial operator()(ir::Expr expr);

private:
  std::map<ir::Expr, ir::Expr> atoms;
};

} // namespace looplift::normalize
