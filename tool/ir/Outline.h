// The statements of the user's functions, as the planner sees them when it looks for sites.
// Lowering is on demand, because most statements of a program are never asked for.
#pragma once

#include "ir/Region.h"
#include "ir/SiteForm.h"
#include "ir/Source.h"

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace looplift::ir {

struct Sequence;

/// How to lower a large array that each iteration of an OpenMP loop has for itself.
enum class LargeArrays : std::uint8_t {
  InMemory, ///< As one work array, which the passes lay out as suits them.
  Local,
};

struct Statement {
  enum class Kind : std::uint8_t {
    Loop,     ///< for, while, do or range-for, with its `omp parallel for` if it has one.
    BulkCall, ///< memcpy, memset, std::copy, std::fill and the like.
    Simple,   ///< Any other expression statement.
    Other,    ///< A declaration, a branch, a jump, a block.
  };

  Kind kind = Kind::Other;
  /// A BulkCall of another form is an operand: a part of an expression, alone in its Sequence.
  SiteForm form = SiteForm::Statement;
  Location where;
  unsigned endLine = 0;
  /// Round the whole statement and its semicolon, after any labels. Empty: it cannot be wrapped.
  std::optional<Span> span;
  /// A label precedes it, so it can only be the first of a run.
  bool labelled = false;
  /// Every thread of a team runs it: a bare `omp for`, or a statement that leads to one.
  bool byTeam = false;
  /// For an OpenMP loop: a number for each work space of its threads' that it uses.
  std::set<unsigned> workSpaces;
  /// For a call: the work spaces that are local arrays of the function it calls.
  std::set<unsigned> calleeSpaces;
  /// For a nest: whether it works numbers out, where another only prints, reads, allocates or, if
  /// it is a call, copies.
  bool computes = true;
  /// For a nest: how many of the declarations just before it to lower with it, so that it fills
  /// their vectors again. Their cells then need not be sent.
  std::size_t freshDeclarations = 0;
  /// For a Simple statement: the functions of the outline that it calls, directly or not.
  std::vector<std::size_t> callees;
  /// Its body, arms or cases, and then its operands. A lambda's body is a Function of its own.
  std::vector<Sequence> children;

  [[nodiscard]] bool isNest() const { return kind == Kind::Loop || kind == Kind::BulkCall; }
};

/// Statements that follow each other: a compound statement, or an unbraced body.
struct Sequence {
  std::vector<Statement> statements;
  /// By work space: the first and the last of the statements that use it, if it is new whenever
  /// they begin and nothing uses it afterwards.
  std::map<unsigned, std::pair<std::size_t, std::size_t>> lifetimes;
  /// Lowers `count` statements from `first` as one region. Any thread may call it, but all the
  /// sequences of a function must be lowered in one Arena.
  std::function<Lowered(std::size_t first, std::size_t count, LargeArrays)> lower;
};

/// A function that the user wrote, or one instantiation of a template. An inline function that
/// several units define stands once.
struct Function {
  std::string name; ///< Unqualified, for naming kernels.
  unsigned unit = 0;
  bool isCxx = false;
  /// How many functions of the outline share this text, itself included.
  unsigned instantiations = 1;
  /// With instantiations: a constant expression of the host's language, valid in each of them, that
  /// is true in this one alone. Empty if there is none; its nests can then only be sites of its
  /// callers.
  std::string selector;
  Sequence body;
};

using Outline = std::vector<Function>;

} // namespace looplift::ir
