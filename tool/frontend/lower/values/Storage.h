// Owns a region's dissolved objects, and reads and writes places, in them or in memory.
//   union { float f; unsigned u; } pun;     one float; `pun.u` is a bit cast of it
// Knows nothing of Clang.
#pragma once

#include "frontend/lower/values/Pointers.h"

#include <deque>

namespace looplift::frontend::lower {

class Storage {
public:
  Storage(Code &code, Pointers &pointers) : code(code), pointers(pointers) {}

  /// It lives in the scope that was current at `born`.
  Place create(Object object, Code::Time born);
  /// An object of one scalar, which for an Input or a Constant is `storage`.
  Place createScalar(Object::Kind kind, std::string name, ir::Type type, ir::Expr storage = {});

  Value load(const Place &place, ir::Type type);
  /// The value is a number or a pointer.
  void store(const Place &place, const Value &value);

private:
  ir::Expr scalarOf(Object &object, Cell cell);
  /// Also where its value is known, and so leaves no trace in the code.
  void noteRead(Slot &slot);
  /// A place with a run-time offset, as a choice among the constant ones that it may have.
  Place enumerate(const Place &place, ir::Type type);
  ir::Expr loadBytes(Object &object, std::int64_t offset, ir::Type type);
  void storeBytes(Object &object, std::int64_t offset, ir::Expr value);
  void storeLocal(const Place &place, const Value &value);
  void remember(const Object &object, Slot &slot, Value value);
  [[noreturn]] void refuseAccess(const Object &object) const;

  Code &code;
  Pointers &pointers;
  std::deque<Object> objects;
};

} // namespace looplift::frontend::lower
