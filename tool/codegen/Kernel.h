// Writes the kernel of one phase.
//   a[i][j][k + 1]      a[i * a_s0 + j * a_s1 + k + 1]
// Boxes whose code comes out the same share a body, and sites whose kernels do share the kernel.
#pragma once

#include "codegen/Parameters.h"

namespace looplift::codegen {

/// What the launch code must provide for a parameter that is no array or value.
struct Argument {
  enum class Kind : std::uint8_t {
    Scatter,    ///< The additions to `array`, and how many a thread may make.
    Scratch,    ///< The copies of `array`, and the byte with which each starts.
    Candidates, ///< Room for all that `variable` is compared with, in case one is a NaN.
    Results,
    Wave,
  };
  Kind kind;
  ir::Expr variable;
  analysis::Array array;
};

struct Kernel {
  std::string text;
  /// The arguments after the boxes, and then those that need providing.
  std::string passed;
  std::vector<Argument> arguments;
  /// For each group.
  std::vector<int> bodies;
  /// The member of the results for each variable that has one. One with an order is unset if
  /// that is negative.
  struct Member {
    std::string name;
    std::string order;
  };
  std::map<ir::Expr, Member> members;
};

Kernel writeKernel(const Setting &setting);

/// "float, double": the type of a scattered array's cells and that of the sums.
std::string scatterTypes(const plan::Piece &piece, const analysis::Array &array);

} // namespace looplift::codegen
