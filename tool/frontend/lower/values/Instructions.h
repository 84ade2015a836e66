// What the x86 SIMD instructions that have no operator leave in each lane. Knows nothing of Clang.
//   __builtin_ia32_maxpd(a, b)      a[0] > b[0] ? a[0] : b[0], and the same for a[1] and b[1]
// Those whose bits differ between processors, such as rsqrtps, are not among them.
#pragma once

#include "ir/Expr.h"

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace looplift::frontend::lower {

struct Instruction {
  /// Of its builtin.
  llvm::StringRef name;
  /// The lanes of each. A number is one lane.
  std::vector<std::vector<ir::Expr>> operands;
  /// The program may set the processor to flush denormals.
  bool mayFlush = false;

  /// Null if the instruction is not known.
  [[nodiscard]] ir::Expr result(std::size_t lane) const;
  /// Null unless it is a minimum or a maximum of floating-point lanes.
  [[nodiscard]] ir::Expr extremum(std::size_t lane) const;
};

} // namespace looplift::frontend::lower
