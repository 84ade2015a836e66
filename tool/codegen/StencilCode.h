// What the kernels of a stencil have in common: its fields as parameters, and the code of one cell.
//   v[i][j] = u[i - 1][j] * w[i];       v(cell) = u(cell, {-1, 0}) * w(cell);
#pragma once

#include "codegen/Parameters.h"

namespace looplift::codegen {

/// As an Offset of the runtime, with that many numbers.
std::string spell(const plan::Offset &by, std::size_t axes);

class StencilCode {
public:
  explicit StencilCode(const Setting &setting);

  /// What the cells' code calls a field, and the name of its parameter.
  [[nodiscard]] const std::string &nameOf(std::size_t field) const { return fieldNames[field]; }
  [[nodiscard]] std::string parameterOf(std::size_t field) const {
    return nameOf(field) + "_field";
  }
  /// "Field<float>"
  [[nodiscard]] std::string typeOf(std::size_t field) const;
  /// Launch code that makes it, once the launch is bound.
  [[nodiscard]] std::string make(std::size_t field) const;
  /// Launch code for its array and its cells in a group's box:
  ///   u, fieldOf<float>(...).within(phase[0])
  [[nodiscard]] std::string cellsOf(std::size_t field, std::size_t group) const;

  /// The counters and the statements of a group, for the cell `cell` of `tile`.
  std::string writeCell(std::size_t group);
  /// Those that the cells so far have used.
  void addValues(Parameters &parameters) const;

  const plan::Tuning &tuning;

private:
  [[nodiscard]] std::string templateArguments(std::size_t field) const;

  const Setting &setting;
  CodePrinter names;
  std::vector<std::string> fieldNames;
  ir::ExprSet used;
};

} // namespace looplift::codegen
