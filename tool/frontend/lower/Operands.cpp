// Sites that are parts of expressions.
//   mean = std::reduce(first, last) / n;     result = ...;     and the site's text yields `result`
#include "frontend/lower/Lowering.h"

#include <fmt/format.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// The size of `looplift_returned`.
constexpr std::int64_t maxResultBytes = 64;

/// Whether the host's compiler makes the same value of its bytes.
bool isItsBytes(const ASTContext &context, QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return constantSize(context, type) <= maxResultBytes &&
         (record == nullptr || (type.isTriviallyCopyConstructibleType(context) &&
                                record->hasTrivialDestructor() && !record->isLambda()));
}

} // namespace

void Lowering::operand(const Expr *node) {
  const QualType type = node->getType();
  if (site.form == ir::SiteForm::Copy) {
    const Place source = inputs.declaredObject("looplift_source", "source");
    assignVector(inputs.declaredObject("looplift_copy", "copy"), source, type);
    return;
  }
  const Place result = temporary(type.getUnqualifiedType());
  initialize(result, type, node);
  if (!isItsBytes(context(), type))
    refuseType(node, type);
  forEachScalar(type, result, {}, [&](ir::Type scalar, const Place &part, const Place &) {
    const std::optional<std::int64_t> offset = ir::asInteger(byteOffset(part));
    const int bytes = ir::sizeOf(scalar);
    if (!offset || *offset % bytes != 0)
      refuseType(node, type);
    const Value value = storage.load(part, scalar);
    const ir::Expr number = value.place ? pointers.address(value.place) : value.number;
    code.assign(inputs.declared(fmt::format("LOOPLIFT_RETURNED({}, {})", bytes, *offset / bytes),
                                *offset == 0 ? "result" : fmt::format("result_{}", *offset),
                                scalar),
                number, Code::beforeRegion);
  });
}

} // namespace looplift::frontend::lower
