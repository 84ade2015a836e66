// A run of the user's statements, lowered: calls are inlined and temporary objects dissolved, so
// only scalars, local arrays and memory remain.
#pragma once

#include "ir/Refusal.h"
#include "ir/Stmt.h"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

namespace looplift::ir {

/// The address of a global or a function that the site cannot name. The end of its unit's text
/// gets `void *const SYMBOL = ADDRESS;`, with C linkage.
struct Export {
  unsigned unit = 0;
  std::string symbol;
  std::string address; ///< "(void *)&solver::gain"

  auto operator<=>(const Export &) const = default;
};

/// Something from outside that a region uses.
struct Input {
  enum class Kind : std::uint8_t {
    /// A scalar that no pointer can reach. `variable` stands for it.
    Scalar,
    /// A scalar that a pointer may reach, or a thread may share. `variable` stands for it, and the
    /// launch checks that the region does not reach it as memory too.
    ExposedScalar,
    /// An array, an object, a referent or a function. `variable` is its address, and never changes.
    Address,
    /// How many numbers `rand` and `random` have given. It has no spelling.
    Draws,
    /// The state of `drand48` and its kin, which the launch gets from the C library. Likewise.
    Rand48,
  };

  /// At the site of an `omp for`: what the threads of the team have of it.
  enum class Copies : std::uint8_t {
    Shared,
    Compared, ///< Each its own value or address, and the launch needs them to be equal.
    Contents, ///< The same for the `bytes` of an object that each has for itself.
    Unused,   ///< Each its own, which brings no value in and takes none out.
    Gathered, ///< As Compared. The master's takes the team's result, since the host merges them.
  };

  Kind kind = Kind::Scalar;
  Expr variable;
  /// Host text, valid just before the region, that has no effect and dereferences nothing. For a
  /// scalar, an lvalue if the region writes it. For an Address, a pointer:
  /// "LOOPLIFT_ADDRESS(grid)".
  std::string spelling;
  /// Instead of a spelling. Never for a Scalar.
  std::optional<Export> exported;
  /// Whether its value may be read after the region, also by the region's next run. For an
  /// Address, false only for a local array or object that no pointer reaches from elsewhere.
  bool liveAfter = true;
  /// For an Address: the size of the whole object that starts there, or 0 if it is not known.
  std::int64_t bytes = 0;
  Copies copies = Copies::Shared;
  /// Only for Draws and Rand48: what to say if they keep the region on the host.
  std::optional<Refusal> firstDraw;
};

/// What optimises the host's code.
enum class Optimizer : std::uint8_t { None, Gcc, Clang };

/// Host text for a region that may end by `return` or `goto`. Some of its inputs say whether it
/// has.
struct Departure {
  /// Of those inputs, in front of the site.
  std::string declarations;
  /// After a launch: `if (looplift_exit == 1) return looplift_result;`
  std::string statements;
  /// The input that says which way it has taken, if any.
  Expr way;
};

struct Region {
  std::vector<Input> inputs;
  Body body;
  /// Constant expressions of the host's language that must be true at the site, or the user's
  /// compiler lays out an object differently: "sizeof(grid) == 24".
  std::vector<std::string> layoutChecks;
  /// Variables whose sums and products the program lets run in any order, as by an OpenMP
  /// `reduction`.
  std::set<Expr> anyOrder;
  /// The user's text loads cells that the body does not, since nothing uses their values.
  bool omitsLoads = false;
  Optimizer optimizer = Optimizer::None;
  /// The program has code that may set the processor to flush denormals.
  bool mayFlush = false;
  /// The host shares some of it among the threads of an OpenMP team.
  bool hasTeam = false;
  /// A clause may give that team fewer threads than OpenMP's usual number.
  bool mayLimitTeam = false;
  /// Addresses that the body does not change, and that some caller makes equal.
  std::vector<std::pair<Input, Input>> passedTwice;
  Departure departure;
};

/// The inputs whose values may be read after the region.
inline std::set<Expr> liveInputs(const Region &region) {
  std::set<Expr> live;
  for (const Input &input : region.inputs)
    if (input.liveAfter)
      live.insert(input.variable);
  return live;
}

using Lowered = std::variant<Region, Refusal>;

} // namespace looplift::ir
