// The parts of a launch function that take the user's scalars in, and give them back.
//   const int n = launch.read<int>(n_at);
//   return ll::finish(..., ll::copied("sum", sum_at, sum));
#pragma once

#include "codegen/cuda/Kernel.h"

namespace looplift::codegen {

/// Whether the symbol is that of a static local, which a compiler drops with an unused function.
bool mayBeAbsent(const std::string &symbol);

class ScalarCode {
public:
  /// Names the inputs and the function's parameters.
  ScalarCode(const ir::SiteIR &site, Spelling &spell);

  /// The value of an input.
  [[nodiscard]] Code valueOf(const ir::Input &input) const;
  [[nodiscard]] Codes define(const std::vector<ir::Definition> &definitions) const;
  /// The function's last statement.
  [[nodiscard]] Code finish() const;

  Codes parameters;
  /// Their names.
  Codes arguments;

private:
  [[nodiscard]] bool isOutput(ir::Expr target) const;
  [[nodiscard]] Code describe(const ir::Output &output) const;

  const ir::SiteIR &site;
  Spelling &spell;
  /// The pointer to each input.
  std::map<ir::Expr, Code> places;
};

} // namespace looplift::codegen
