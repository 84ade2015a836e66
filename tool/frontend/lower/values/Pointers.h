// Pointers and references, which may name dissolved objects and then have no address.
//   const Vec &operand;     no variable: its slot remembers what it names
//   p = wet ? &u : &v;      a tag says which of the two
// Knows nothing of Clang.
#pragma once

#include "frontend/lower/values/Slots.h"

#include <functional>

namespace looplift::frontend::lower {

class Pointers {
public:
  using FunctionAddress = std::function<ir::Expr(const clang::FunctionDecl *)>;

  Pointers(Code &code, FunctionAddress addressOfFunction)
      : code(code), addressOfFunction(std::move(addressOfFunction)) {}

  /// The slot is a single pointer in a Local object.
  Place load(const Object &object, Slot &slot);
  void store(const Object &object, Slot &slot, const Place &target);

  /// Refuses a place that has no address on the device.
  ir::Expr address(const Place &place);
  ir::Expr compare(ir::Op op, const Place &left, const Place &right);
  /// In elements, as I64.
  ir::Expr distance(const Place &to, const Place &from, ir::Expr elementBytes);

private:
  void addTargets(const Object &object, Slot &slot, const Place &target);
  void assignTarget(const Object &object, const Slot &slot, const Place &target);

  Code &code;
  FunctionAddress addressOfFunction;
};

} // namespace looplift::frontend::lower
