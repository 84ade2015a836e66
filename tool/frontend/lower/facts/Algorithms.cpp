#include "frontend/lower/facts/Algorithms.h"

#include "frontend/parse/Declarations.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/StringExtras.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

constexpr StringRef moving =
    "copy copy_n copy_backward move move_backward fill fill_n swap_ranges "
    "reverse reverse_copy rotate_copy uninitialized_copy uninitialized_fill";
constexpr StringRef computing =
    "transform iota for_each for_each_n generate generate_n replace replace_if replace_copy "
    "replace_copy_if accumulate inner_product reduce transform_reduce count count_if min_element "
    "max_element minmax_element find find_if find_if_not adjacent_find any_of all_of none_of equal "
    "mismatch is_sorted is_sorted_until copy_if remove remove_if remove_copy remove_copy_if "
    "partition_copy partial_sum adjacent_difference inclusive_scan exclusive_scan "
    "transform_inclusive_scan transform_exclusive_scan unique unique_copy partition "
    "stable_partition merge rotate";
/// Those of std::ranges that also take two values, or a list.
constexpr StringRef ofOneRange = "min max minmax";
constexpr StringRef sorting = "sort stable_sort partial_sort nth_element shuffle";

bool isAmong(StringRef names, StringRef name) {
  return llvm::is_contained(llvm::split(names, ' '), name);
}

/// Those of std::ranges are objects, which a call names first.
const NamedDecl *objectOfRanges(const CallExpr *call) {
  const auto *name = isa<CXXOperatorCallExpr>(call)
                         ? dyn_cast<DeclRefExpr>(call->getArg(0)->IgnoreParenImpCasts())
                         : nullptr;
  const DeclContext *scope = name != nullptr ? name->getDecl()->getDeclContext() : nullptr;
  while (scope != nullptr && scope->isInlineNamespace())
    scope = scope->getParent();
  const auto *home = dyn_cast_or_null<NamespaceDecl>(scope);
  return home != nullptr && home->getName() == "ranges" && home->isInStdNamespace()
             ? name->getDecl()
             : nullptr;
}

/// Null if the type does not say.
QualType elementOf(QualType range, ASTContext &context) {
  const CXXRecordDecl *record = range->getAsCXXRecordDecl();
  if (record == nullptr)
    return QualType(range->getPointeeOrArrayElementType(), 0);
  const auto *named =
      record->lookup(&context.Idents.get("value_type")).find_first<TypedefNameDecl>();
  return named != nullptr ? named->getUnderlyingType() : QualType();
}

} // namespace

Algorithm algorithmOf(const CallExpr *call) {
  const FunctionDecl *callee = call->getDirectCallee();
  const NamedDecl *object = objectOfRanges(call);
  const NamedDecl *named = object != nullptr ? object : callee;
  // The other std::move takes one argument, and the other std::remove a file's name.
  if (callee == nullptr || named->getIdentifier() == nullptr || call->getNumArgs() < 2 ||
      (object == nullptr && !callee->isInStdNamespace()))
    return Algorithm::None;
  const StringRef name = named->getName();
  const bool takesRange = object != nullptr && callee->getNumParams() == 3 &&
                          callee->getParamDecl(0)->getType()->isReferenceType();
  if (isAmong(computing, name) || (takesRange && isAmong(ofOneRange, name)))
    return Algorithm::Computes;
  if (isAmong(sorting, name))
    return Algorithm::Sorts;
  return isAmong(moving, name) ? Algorithm::Moves : Algorithm::None;
}

bool worksOnText(const CallExpr *call) {
  const FunctionDecl *callee = call->getDirectCallee();
  const unsigned first = isa<CXXOperatorCallExpr>(call) || policyOf(callee) != nullptr ? 1 : 0;
  const QualType element = elementOf(call->getArg(first)->getType(), callee->getASTContext());
  return !element.isNull() && (element->isSpecificBuiltinType(BuiltinType::Char_S) ||
                               element->isSpecificBuiltinType(BuiltinType::Char_U) ||
                               isStandard(element, "basic_string"));
}

const RecordDecl *policyOf(const FunctionDecl *algorithm) {
  const RecordDecl *record =
      algorithm->getNumParams() > 0
          ? algorithm->getParamDecl(0)->getType().getNonReferenceType()->getAsRecordDecl()
          : nullptr;
  return record != nullptr && isFromSystemHeader(record) &&
                 isAmong("sequenced_policy unsequenced_policy parallel_policy "
                         "parallel_unsequenced_policy",
                         record->getName())
             ? record
             : nullptr;
}

} // namespace looplift::frontend::lower
