// How a kernel spells the cells of a piece's arrays.
#pragma once

#include "codegen/Code.h"
#include "plan/SitePlan.h"

namespace looplift::codegen {

class CellPrinter : public CodePrinter {
public:
  CellPrinter(const CodePrinter &names, const plan::SitePlan &plan)
      : CodePrinter(names), plan(plan) {}

  /// Whose accesses the loads are, from now on.
  void enter(const plan::Piece &next);
  [[nodiscard]] const analysis::Access &accessOf(ir::Expr load) const { return *accesses.at(load); }
  /// The cell in the array's mirror, even where the thread has a copy of its own.
  std::string mirrored(const analysis::Access &access);

  /// Whether it is `c ? a[i] : a[j]`. That is written as one load, which needs no branch.
  [[nodiscard]] bool choosesCell(ir::Expr choice) const;

  /// The arrays that have been printed.
  std::set<analysis::Array> usedArrays;

protected:
  std::string special(ir::Expr expr) override;

private:
  std::string index(const ir::Polynomial &value);
  std::string inRecord(const analysis::Access &access, const plan::ArrayUse &use);
  std::string subscript(const analysis::Access &access);
  std::string cellAt(const analysis::Access &access, const std::string &place);
  std::string copied(const analysis::Access &access, const plan::PrivateArray &copy);

  const plan::SitePlan &plan;
  const plan::Piece *piece = nullptr;
  std::map<ir::Expr, const analysis::Access *> accesses;
};

} // namespace looplift::codegen
