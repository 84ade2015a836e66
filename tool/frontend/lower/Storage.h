// Reads and writes places. A local object is dissolved into slots, one a scalar member:
//   struct { double w[3]; int n; } cell[4];     the arrays cell_w[12] and cell_n[4]
//   const Vec &operand;                         no variable: the slot remembers what it names
//   union { float f; unsigned u; } pun;         one float; `pun.u` is a bit cast of it
// A slot gets its variable at its first use. Knows nothing of Clang.
#pragma once

#include "frontend/lower/Code.h"
#include "frontend/lower/Place.h"

#include <deque>
#include <functional>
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

class Storage {
public:
  using FunctionAddress = std::function<ir::Expr(const clang::FunctionDecl *)>;

  Storage(Code &code, FunctionAddress addressOfFunction)
      : code(code), addressOfFunction(std::move(addressOfFunction)) {}

  /// It lives in the scope that was current at `born`.
  Place create(Object object, Code::Time born);
  /// An object of one scalar, which for an Input or a Constant is `storage`.
  Place createScalar(Object::Kind kind, std::string name, ir::Type type, ir::Expr storage = {});

  Value load(const Place &place, ir::Type type);
  /// The value is a number or a pointer.
  void store(const Place &place, const Value &value);

  /// The same value, proof against later assignments.
  Value snapshot(Value value, const std::string &name = {});
  /// Refuses a place that has no address on the device.
  ir::Expr address(const Place &place);
  ir::Expr compare(ir::Op op, const Place &left, const Place &right);
  /// In elements, as I64.
  ir::Expr distance(const Place &to, const Place &from, ir::Expr elementBytes);

private:
  /// One scalar of a slot.
  struct Cell {
    Slot *slot;
    ir::Expr index;
  };

  static std::optional<Cell> cellAt(const Place &place, ir::Type type);
  ir::Expr storageOf(Object &object, Slot &slot);
  ir::Expr scalarOf(Object &object, Cell cell);
  /// A place with a run-time offset, as a choice among the constant ones that it may have.
  Place enumerate(const Place &place, ir::Type type);
  ir::Expr loadBytes(Object &object, std::int64_t offset, ir::Type type);
  void storeBytes(Object &object, std::int64_t offset, ir::Expr value);
  void storeLocal(const Place &place, const Value &value);
  void remember(const Object &object, Slot &slot, Value value);
  Place loadPointer(Object &object, Slot &slot);
  void storePointer(Object &object, Slot &slot, const Place &target);
  void addTargets(Object &object, Slot &slot, const Place &target);
  void assignTarget(const Object &object, const Slot &slot, const Place &target);
  /// Evaluates nothing that might fault unless the condition holds.
  ir::Expr snapshotUnder(ir::Expr condition, ir::Expr value);
  Place snapshotUnder(ir::Expr condition, Place place);
  [[noreturn]] void refuseAccess(const Object &object) const;

  Code &code;
  FunctionAddress addressOfFunction;
  std::deque<Object> objects;
};

} // namespace looplift::frontend::lower
