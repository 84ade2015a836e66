#include "codegen/Groups.h"

#include <algorithm>

namespace looplift::codegen {

std::string writeInGroup(const plan::Group &group, const plan::Piece &piece, CodePrinter &printer,
                         ir::ExprSet &used, llvm::function_ref<std::string()> write) {
  for (std::size_t axis = 0; axis < piece.axes.size(); ++axis)
    printer.spellAs(piece.axes[axis]->target, printer.nameOf(group.pieces[0]->axes[axis]->target));
  printer.used.clear();
  const std::string code = write();
  const ir::ExprSet assigned = ir::effectsOf(piece.part.body).assigned;
  std::ranges::set_difference(printer.used, assigned, std::inserter(used, used.end()));
  // Pieces may each have their own use for one variable.
  const bool scoped = group.pieces.size() > 1 && assigned.size() > piece.threads.size();
  return scoped ? "{\n" + code + "}\n" : code;
}

} // namespace looplift::codegen
