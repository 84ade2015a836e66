// A local object is dissolved into slots, one a scalar member:
//   struct { double w[3]; int n; } cell[4];     the arrays cell_w[12] and cell_n[4]
// Tells which slots hold an object's bytes. Knows nothing of Clang.
#pragma once

#include "frontend/lower/values/Code.h"
#include "frontend/lower/values/Place.h"

#include <optional>

namespace clang {
class CXXRecordDecl;
} // namespace clang

namespace looplift::frontend::lower {

struct Dimension {
  std::int64_t bytes;
  std::int64_t count;
};

/// One scalar member of an object, in all the elements of the arrays round it.
struct Slot {
  std::int64_t offset = 0;
  ir::Type type = ir::Type::I32;
  std::vector<Dimension> dimensions; ///< Outermost first.
  std::string path;                  ///< "_spin_x"
  /// Other members of a union may write part of it, so it starts as zero.
  bool isShared = false;

  ir::Expr storage; ///< A Variable, an Array or a Constant.
  /// For a single pointer: each shape of place that it has held, over variables of its own.
  std::vector<Place> targets;
  ir::Expr tag; ///< Which target it holds, if there are several.
  Code::Time lastUse = Code::beforeRegion;
  /// The constant that was stored at `knownSince`, on every path, if nothing has been stored since.
  std::optional<Value> known;
  Code::Time knownSince = Code::beforeRegion;

  [[nodiscard]] std::int64_t length() const;
  /// Which of its scalars holds this byte of the object, and which byte of that scalar it is.
  [[nodiscard]] std::optional<std::pair<std::int64_t, std::int64_t>> find(std::int64_t byte) const;
};

struct Object {
  enum class Kind : std::uint8_t { Local, Constant, Input };

  Kind kind = Kind::Local;
  /// It comes from `new` or `malloc`, and lasts until the end of the innermost loop's iteration.
  bool isAllocated = false;
  /// It has no name, and ends with its expression.
  bool isTemporary = false;
  std::string name;
  std::int64_t bytes = 0;
  std::vector<Slot> slots;
  const clang::CXXRecordDecl *dynamicType = nullptr;
  Code::Time born = Code::beforeRegion;
};

/// For messages.
std::string describe(const Object &object);
/// The slot's variable or array, which is declared at its first use.
ir::Expr storageOf(Code &code, const Object &object, Slot &slot);

/// One scalar of a slot.
struct Cell {
  Slot *slot;
  ir::Expr index;
};

/// Empty unless the Local place is always a whole scalar of one slot, of the size of `type`.
std::optional<Cell> cellAt(const Place &place, ir::Type type);

/// A scalar of an object that overlaps an access, and where it starts relative to that.
struct Overlap {
  Slot *slot;
  std::int64_t index;
  std::int64_t start;
};

/// Empty if the bytes take in padding or part of a pointer.
std::vector<Overlap> overlapsOf(Object &object, std::int64_t offset, ir::Type type);

} // namespace looplift::frontend::lower
