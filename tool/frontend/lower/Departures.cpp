// A search that ends by `return` or `goto`, which the text round its site then does in its place.
//   for (i...) if (a[i] == key) return i;
//   for (i...) if (a[i] == key) { exit = 1; result = i; leave; }      if (exit == 1) return result;
#include "frontend/lower/Lowering.h"
#include "ir/Address.h"

#include <fmt/format.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// A literal of the type, whose keywords may be macros of the user's. An `int` stands for `bool`.
const char *zeroOfType(QualType type) {
  const auto *builtin = type->getAs<BuiltinType>();
  switch (builtin != nullptr ? builtin->getKind() : BuiltinType::Void) {
  case BuiltinType::Bool:
  case BuiltinType::Int:
    return "0";
  case BuiltinType::UInt:
    return "0U";
  case BuiltinType::Long:
    return "0L";
  case BuiltinType::ULong:
    return "0UL";
  case BuiltinType::LongLong:
    return "0LL";
  case BuiltinType::ULongLong:
    return "0ULL";
  case BuiltinType::Float:
    return "0.0F";
  case BuiltinType::Double:
    return "0.0";
  default:
    return nullptr;
  }
}

/// The instantiations of a template share their text.
bool hasOneResultType(const FunctionDecl *function) {
  const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
  return pattern == nullptr ||
         (!pattern->getDeclaredReturnType()->isDependentType() &&
          pattern->getDeclaredReturnType()->getContainedAutoType() == nullptr);
}

bool holdsLabel(const Stmt *root, const LabelDecl *label) {
  bool found = false;
  explore(root, [&](const Stmt *node) {
    found = found || node == label->getStmt();
    return !found;
  });
  return found;
}

} // namespace

std::optional<Site> Lowering::withDepartures(const ir::Region &region) const {
  bool onlyLooks = true;
  ir::forEachStmt(region.body, [&](const ir::Stmt &each) {
    onlyLooks = onlyLooks && (!ir::isStore(each) || ir::isFixed(each.target));
  });
  if ((!assumesNoReturn && !assumesNoJump) || endOfRegion != 0 || !onlyLooks || hasTeam ||
      site.statements.size() != 1 || !isLoop(site.statements[0]) ||
      !hasOneResultType(site.function))
    return std::nullopt;
  Site search = site;
  search.followsReturns = assumesNoReturn;
  search.followsJumps = assumesNoJump;
  return search;
}

std::optional<std::string> Lowering::textOfReturn(const ReturnStmt *node) {
  const QualType type = site.function->getReturnType();
  if (type->isVoidType()) {
    returned(node);
    return "return;";
  }
  const char *zero = zeroOfType(type);
  if (zero == nullptr || node->getRetValue() == nullptr)
    return std::nullopt;
  const bool isTruth = type->isBooleanType();
  const ir::Expr value = returned(node).number;
  if (!returnValue) {
    returnValue =
        inputs.declared("looplift_result", "result", isTruth ? ir::Type::I32 : typeOf(type));
    departure.declarations += fmt::format("__typeof__({0}) looplift_result = {0};\n", zero);
  }
  code.assign(returnValue, ir::convert(returnValue->type, value), Code::beforeRegion);
  return isTruth ? "return looplift_result != 0;" : "return looplift_result;";
}

bool Lowering::depart(const Stmt *node) {
  const auto *forward = dyn_cast<GotoStmt>(node);
  if (frames.size() > 1 ||
      (forward != nullptr && llvm::any_of(site.statements, [&](const Stmt *each) {
         return holdsLabel(each, forward->getLabel());
       })))
    return false;
  if (!(forward != nullptr ? site.followsJumps : site.followsReturns)) {
    (forward != nullptr ? assumesNoJump : assumesNoReturn) = true;
    return false;
  }
  const std::optional<std::string> text =
      forward != nullptr ? fmt::format("goto {};", forward->getLabel()->getNameAsString())
                         : textOfReturn(llvm::cast<ReturnStmt>(node));
  if (!text)
    return false;
  if (!departure.way) {
    departure.way = inputs.declared("looplift_exit", "exit", ir::Type::I32);
    departure.declarations += "looplift_int looplift_exit = 0;\n";
  }
  departure.statements += fmt::format("\nif (looplift_exit == {}) {}", ++waysOut, *text);
  code.assign(departure.way, ir::integer(ir::Type::I32, waysOut), Code::beforeRegion);
  jump(node, endOfRegion, "");
  return true;
}

} // namespace looplift::frontend::lower
