// What the lowering needs to know of a C or C++ type: the scalars that it is made of.
//   struct Site { char pinned; Vec3 spin; };     I8 at 0, F64 at 8, 16 and 24
#pragma once

#include "frontend/lower/values/Slots.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>

#include <optional>
#include <string>
#include <vector>

namespace looplift::frontend::lower {

/// The largest object that is dissolved or copied member by member.
constexpr std::int64_t maxObjectBytes = 1 << 16;

/// Pointers and references are Pointer. Empty for long double, aggregates and complex numbers.
std::optional<ir::Type> scalarType(const clang::ASTContext &context, clang::QualType type);
/// The type of the parts of a _Complex float or double.
std::optional<ir::Type> complexPartType(const clang::ASTContext &context, clang::QualType type);
/// Whether it is long double, in the format that the translator has itself.
bool isExtended(const clang::ASTContext &context, clang::QualType type);
bool isAggregate(clang::QualType type);
/// An array of constant length, or a SIMD vector seen as one; else null.
const clang::ConstantArrayType *asFixedArray(const clang::ASTContext &context,
                                             clang::QualType type);
/// Empty for an incomplete type, or an array whose bound is not a constant.
std::optional<std::int64_t> constantSize(const clang::ASTContext &context, clang::QualType type);

/// A base class or a member.
struct Part {
  clang::QualType type;
  std::int64_t offset;
  const clang::FieldDecl *field; ///< Null for a base class.

  [[nodiscard]] std::string name() const;
};

Part partOf(const clang::FieldDecl *field);
std::int64_t offsetOfBase(const clang::CXXRecordDecl *derived, const clang::CXXRecordDecl *base);
/// Of a bit-field, within the byte at which its Part starts.
BitField bitFieldOf(const clang::FieldDecl *field);
/// Bases, then members. Of a union, the one member that spans it. Empty if the record has virtual
/// bases, or is a union that no member fills.
std::optional<std::vector<Part>> partsOf(const clang::RecordDecl *record);
/// The same, with the bytes that bit-fields lie in for those.
std::optional<std::vector<Part>> wholePartsOf(const clang::RecordDecl *record);

/// Empty if an object of the type cannot be dissolved. A std::function is a pointer to its target.
std::optional<std::vector<Slot>> slotsOf(const clang::ASTContext &context, clang::QualType type);
/// Whether destroying an object of the type does nothing that the program can observe.
bool isQuietlyDestroyed(clang::QualType type);

} // namespace looplift::frontend::lower
