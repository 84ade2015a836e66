// The names in one generated function. They are the user's, unless C++ has taken them.
//   class -> class_      _n -> n      a second i -> i_1      a temporary -> t1
// The runtime's names are qualified, and the file undefines these, so no header can clash with
// them.
#pragma once

#include "codegen/syntax/Code.h"

#include <map>
#include <set>

namespace looplift::codegen {

/// What the names of all a file's kernels and structs have in them.
constexpr std::string_view KernelMark = "_kernel";

class Names {
public:
  /// Each name that comes from the user's is added to `users`.
  explicit Names(std::set<std::string> &users) : users(&users) {}

  /// A name that nothing else has: this one, if it is the first to ask.
  Code fresh(const std::string &wanted);
  /// The same, from one of the user's names.
  Code borrow(const std::string &wanted);
  /// Of a variable or a local array. The same on every call.
  Code of(ir::Expr storage) { return of(storage, storage->name); }
  /// With what to start from if it has no name yet.
  Code of(ir::Expr storage, const std::string &wanted);

private:
  std::set<std::string> *users;
  std::map<ir::Expr, Code> names;
  std::set<std::string> taken;
  std::map<std::string, unsigned> lastNumber;
};

} // namespace looplift::codegen
