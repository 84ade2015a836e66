// A call to BLAS or FFTW in the user's text. It goes through a relay, which asks the runtime.
#pragma once

#include "ir/Expr.h"
#include "ir/Refusal.h"

#include <optional>
#include <string>
#include <vector>

namespace looplift::ir {

struct LibraryCall {
  enum class Role : std::uint8_t { Blas, Executes, MakesPlan, EndsPlan };

  std::string name;
  Location where;
  std::string function; ///< The caller's name.
  Span callee;
  /// How the result and then each argument is passed:
  ///   v   nothing              f d   float, double           p     a pointer or a reference
  ///   i l 32 and 64 bits       c z   their complex types     I L   one to an integer
  std::string types;
  /// Round it, in its function.
  unsigned loops = 0;

  Role role = Role::Blas;
  std::string relay;
  /// What the device would read and write.
  std::optional<Type> numbers;
  /// Indices into `types`, of the sizes whose product says whether the call is brief.
  std::vector<std::size_t> sizes;
  /// Likewise, of the arrays that BLAS writes.
  std::vector<std::size_t> written;
  std::optional<Refusal> refusal;

  [[nodiscard]] bool moves() const { return numbers && !refusal; }
};

} // namespace looplift::ir
