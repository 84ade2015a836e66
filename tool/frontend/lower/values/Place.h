// What an lvalue names or a pointer points at, as far as it is known while lowering.
//   void relax(double &x);   relax(u);          the variable u itself: no address is ever formed
//                            relax(a[i]);       memory, at an address that the kernel computes
//   std::max(u, a[i])                           one or the other, by a condition
// Knows nothing of Clang: objects are bytes, and functions are opaque.
#pragma once

#include "ir/Expr.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <string>
#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace looplift::frontend::lower {

struct Object;

/// A move of `index` elements within a dissolved object.
struct Step {
  ir::Expr index; ///< I64
  std::int64_t bytes = 0;
  /// It stays within one array, unlike `(&point.x)[axis]`.
  bool isSubscript = false;
};

/// Some bits, counted from the lowest of a place's first byte.
struct BitField {
  int first = 0;
  int width = 0;

  explicit operator bool() const { return width > 0; }
  bool operator==(const BitField &) const = default;
  [[nodiscard]] int bytes() const { return (first + width + 7) / 8; }
};

struct Place {
  enum class Kind : std::uint8_t { None, Memory, Local, Function, Choice };

  Kind kind = Kind::None;
  ir::Expr expr; ///< Memory: the address. Choice: true for the first choice.
  Object *object = nullptr;
  std::int64_t offset = 0; ///< Local: of the member, with every step at zero.
  std::vector<Step> steps;
  const clang::FunctionDecl *function = nullptr;
  std::vector<Place> choices;
  BitField bits; ///< Memory or Local: set if it is no more than those.

  explicit operator bool() const { return kind != Kind::None; }
};

/// An index or a size: an I64 constant.
inline ir::Expr count(std::int64_t value) { return ir::integer(ir::Type::I64, value); }

Place memoryAt(ir::Expr address);
Place nullPlace();
Place startOf(Object &object);
Place functionPlace(const clang::FunctionDecl *function);
Place choice(ir::Expr condition, Place then, Place otherwise);

/// A member, or with no name a base class or a run of bytes.
Place member(const Place &place, std::int64_t offset, const std::string &name);
Place narrowedTo(const Place &place, BitField bits);
/// The first element of the array at `place`.
Place firstElement(const Place &place, ir::Expr elementBytes);
/// Pointer arithmetic. In a local object, the size must be a constant.
Place advance(const Place &place, ir::Expr index, ir::Expr elementBytes);
Place elementOf(const Place &array, ir::Expr index, ir::Expr elementBytes);
Place partOfComplex(const Place &place, ir::Type part, bool isReal);
/// From the start of a Local place's object.
ir::Expr byteOffset(const Place &place);
/// Whether every choice is of this kind.
bool isAll(const Place &place, Place::Kind kind);
/// Whether the two differ only in the values of their expressions. Neither is a Choice.
bool haveSameShape(const Place &a, const Place &b);

/// What an expression of scalar type gives: a number, a complex number, a pointer, or nothing.
struct Value {
  Value() = default;
  Value(ir::Expr number, ir::Expr imaginary = {}) : number(number), imaginary(imaginary) {}
  Value(Place place) : place(std::move(place)) {}

  ir::Expr number;
  ir::Expr imaginary;
  Place place;
};

Value choice(ir::Expr condition, const Value &then, const Value &otherwise);
void forEachExpr(Place &place, llvm::function_ref<void(ir::Expr &)> visit);
void forEachExpr(Value &value, llvm::function_ref<void(ir::Expr &)> visit);

} // namespace looplift::frontend::lower
