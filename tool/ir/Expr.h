// Typed expressions without side effects. Every conversion is explicit.
//   a[i][j] + 0.5     Add(Convert(Load(Index(Load(Index(a, i, 8)), j, 4))), 0.5)
// Expressions are interned in an Arena: equal ones are the same node, so they compare and hash
// in O(1). The builders fold integer constants and identities, and never reorder floating-point
// arithmetic.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace looplift::ir {

/// A Pointer is a host address, or a function's. A Range is the code of an Interval.
enum class Type : std::uint8_t {
  Bool,
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F32,
  F64,
  Pointer,
  Range
};

int sizeOf(Type type);
bool isFloat(Type type);
bool isInteger(Type type); ///< Bool is one, Pointer is not.
bool isSigned(Type type);  ///< Of integers.
/// "unsigned char", "long", "float"; a Pointer is "Address".
std::string_view spell(Type type);
/// Whether converting from `narrow` to `wide` keeps every integer's value.
bool holdsAllOf(Type wide, Type narrow);

struct Buffer;
struct Node;

/// A handle to an interned expression; null when default-constructed.
class Expr {
public:
  Expr() = default;
  explicit Expr(const Node *node) : node(node) {}

  explicit operator bool() const { return node != nullptr; }
  const Node *operator->() const { return node; }
  Expr operator[](std::size_t operand) const;
  bool operator==(const Expr &) const = default;
  /// By age, so that the output does not depend on addresses.
  std::strong_ordering operator<=>(const Expr &other) const;

private:
  const Node *node = nullptr;
};

enum class Op : std::uint8_t {
  Constant, ///< `integer` (sign- or zero-extended by its type) or `real`.
  Variable, ///< A scalar called `name`. Each call of variable() makes a distinct one.
  Array,    ///< A local array of `integer` scalars. With operands: a constant table of them.
  Element,  ///< (Array, index)
  Load,     ///< (address): a scalar in the program's memory.
  Index,    ///< (address, I64 index, I64 bytes an element): a subscript or pointer arithmetic.
  Field,    ///< (address) plus `integer` bytes: the member called `name`.
  Cell,     ///< (subscripts, provenance): an address in `buffer`. See Buffer.h.
  Convert,  ///< As C converts. Between Pointer and a 64-bit integer it keeps the bits.
  BitCast,  ///< Between types of one size.
  Negate,
  Not,
  Complement,
  // Both operands have the result's type, which is at least 32 bits wide; a shift's count is any
  // integer. Signed overflow is undefined, as in C.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Min, ///< Of integers.
  Max,
  // Operands of one type, giving Bool.
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  And,      ///< Of Bools. The second operand is evaluated only if needed.
  Or,       ///< Likewise.
  Select,   ///< (Bool, then, else). Only the chosen operand is evaluated.
  Call,     ///< `integer` is an Intrinsic.
  Interval, ///< `integer` is an IntervalOp. Only launch code has these.
};

struct Node {
  Op op;
  Type type;
  std::vector<Expr> operands;
  std::int64_t integer = 0;
  double real = 0;
  std::string name;
  const Buffer *buffer = nullptr;
  std::uint32_t id = 0;
};

inline Expr Expr::operator[](std::size_t operand) const { return node->operands[operand]; }

/// Wraps the value to the type, which may be Bool or Pointer too.
Expr integer(Type type, std::int64_t value);
Expr real(Type type, double value);
Expr boolean(bool value);
Expr zero(Type type);
Expr variable(std::string name, Type type);
Expr localArray(std::string name, Type element, std::int64_t length);
Expr constantTable(std::string name, Type element, std::vector<Expr> values);
Expr element(Expr array, Expr index);
Expr load(Type type, Expr address);
/// Converts the index and the size to I64. The size need not be a constant: a row of a VLA.
Expr index(Expr address, Expr index, Expr elementBytes);
Expr field(Expr address, std::int64_t offset, std::string name);
Expr convert(Type type, Expr value);
Expr bitCast(Type type, Expr value);
Expr unary(Op op, Expr operand);
Expr binary(Op op, Expr left, Expr right);
Expr select(Expr condition, Expr then, Expr otherwise);
/// The same operation on other operands, folded again.
Expr withOperands(Expr original, std::vector<Expr> operands);

std::optional<std::int64_t> asInteger(Expr expr);
bool isComparison(Op op);
/// The comparison that holds with its operands exchanged.
Op mirrored(Op comparison);

} // namespace looplift::ir
