// All that is known and decided of one site. Each pass takes it and gives it back, and the printers
// need nothing else.
//   for (i = 0; i < g->n; i++) g->u[i] *= sin(t);
//   host: n = g->n; u = g->u; t1 = sin(t);    launch: parallel i { u(i) *= t1; }    host: i = n;
#pragma once

#include "ir/Region.h"
#include "ir/site/Launch.h"
#include "ir/site/Premises.h"

namespace looplift::ir {

/// A scalar of the user's that the site assigns.
struct Output {
  /// An input's variable; or a Load, for a cell such as `*sum` that is treated as a variable.
  Expr target;
  Expr entry; ///< Its value on entry.
  Expr value; ///< Null if nothing reads it afterwards.
};

/// What is known of the object that starts at a root.
struct Object {
  /// Its size, or 0.
  std::int64_t bytes = 0;
  /// The same for the storage of a std::vector, as a value of the host.
  Expr capacity;
};

/// How a site holds an array.
struct Layout {
  /// An array of structs that is transposed: looplift/templates/struct_of_arrays.h.
  struct Structs {
    int words;
    int wordSize;
  };

  bool written = false;
  /// The types in which the user's text does each.
  std::set<Type> loaded;
  std::set<Type> stored;
  /// The type of all its accesses, if that is one and they are aligned to it.
  std::optional<Type> cell;
  /// Bytes that kernels index by: those of `cell`, or of two where they come in pairs; else 1.
  int unit = 1;
  /// For each table, a variable for the units from one of its rows to the next on the device.
  std::vector<Expr> rowStrides;
  /// In scratch memory: the values of each row's index, and then of the cell's within its row.
  std::vector<Interval> extents;

  /// Iterations work on copies of it.
  bool privatised = false;
  /// Then its own cells are left as they were, since nothing reads them.
  bool abandoned = false;
  /// It is read later than the source reads it, for a value that is computed anew.
  bool isReread = false;
  /// Arrays with the same positive number may be one array.
  int coincides = 0;
  std::optional<Structs> structs;
  /// Each row may have no more room than it needs: looplift/device/strides.h.
  bool mayBePacked = false;
};

/// For an array whose cells all have that type.
Layout layoutOf(const Array &array, Type cell);

/// A slice of a nest that the host runs for a few iterations, to learn how long its loops are.
struct Sampler {
  struct Loop {
    /// The index of the loop round it, or -1.
    int parent;
    /// Of one trip in the nest itself, without its inner loops.
    int operations;
    /// An F64 variable of the host: its mean trips, for each trip of the parent.
    Expr trips;
    /// What that is until there is a sample. Null if nothing uses it.
    Expr guess;
  };

  /// A Visit of a loop's `trips` counts one. Where its `value` is a number, it counts that many,
  /// and gives the number of one of them to the variable `limit`, if there is one.
  Body body;
  std::vector<Loop> loops;
  /// Of the nest, where a loop whose length is to be sampled counts as a long one.
  Expr threads;

  /// The variables that it takes from the host.
  [[nodiscard]] ExprSet parameters() const;
};

/// What the runtime does to a flat scratch array after the one launch that writes it: each cell
/// becomes the join of those before it. See looplift/templates/scan.h.
struct Scan {
  /// Only cells of one class are added up.
  struct Classes {
    /// For each cell, the byte of `counters` that stands for its class. Afterwards, whether it is
    /// the last of its class.
    Array keys;
    Array counters;
    Type counter;
  };

  Array values;
  /// That of a Fold, or the comparison by which a later value replaces an earlier one or a NaN.
  Op op;
  Expr identity;
  /// On the host: how many cells there are.
  Expr count;
  std::optional<Classes> classes;
};

/// Device memory by which threads settle who has each cell of an array:
/// looplift/templates/owners.h.
struct OwnerTable {
  /// A variable of the host.
  Expr address;
  Array array;
  /// No two cells start within so many bytes.
  int cellBytes = 0;
  /// On the host: how many threads use it.
  Expr threads;
  /// It has an entry for each of those instead, and is sorted after the launch that fills it.
  bool isOfTurns = false;
};

/// The plans for a nest whose cells data choose. A site may give way to a later one.
enum class Owning : std::uint8_t {
  Inspected, ///< An inspector finds that they are distinct, where it can.
  Claimed,   ///< The device settles who has each.
  Scattered, ///< The same, but additions are recorded and sorted.
};

/// Counted work of one run, from which the runtime decides where it runs. The members are those of
/// the runtime's Work.
struct Work {
  /// A weight for each F64 value of the host.
  using Sum = std::map<Expr, double>;

  Sum operations;
  /// Of the nest with the most work.
  Sum threads;
  /// If the nests differ much in that: the operations of one thread of each.
  Sum span;
  Sum bytes;
  /// Launches beyond one for each of the site's.
  Sum launches;
  Sum repeated;
  Sum inspected;
  Sum scratch;
  bool team = false;
  bool reorders = false;
  /// They define variables that the sums use.
  std::vector<Sampler> samplers;
  /// If set: the operations again, in terms of the inputs and safe to evaluate in front of the
  /// site.
  Expr inlineOperations;
};

/// For a site whose threads make checks: Checks.h.
struct Speculation {
  /// A loop is taken to run to its end, though its text reads as if it often did not.
  bool isLikelyLeft = false;
  /// The program never leaves, and threads check only what the passes have guessed.
  bool onlyOfPlan = false;
  /// Variables that threads get from the runtime's Checks: failed() and horizon().
  Expr hasFailed;
  Expr horizon;
  /// Of a search, an F64 that waits for the device: the share of its iterations before the match.
  Expr searched;
};

struct Step;

struct SiteIR {
  std::vector<Input> inputs;
  /// As in Region.
  ExprSet anyOrder;
  Optimizer optimizer = Optimizer::None;
  bool mayFlush = false;
  std::map<Expr, Object> objects;
  /// As in Region.
  bool mayLimitTeam = false;
  /// The inputs of Region::passedTwice.
  ExprSet passedTwice;

  /// In order. A cell's `entry` is defined here, as its target.
  std::vector<Definition> before;
  Work work;
  Premises premises;
  /// Whether one of its checks can fail with sizes that are quite usual.
  bool isDoubtful = false;
  /// Values of the host that may need an inspector's findings.
  std::vector<Definition> extents;
  std::map<Array, Layout> arrays;
  /// The scratch array that the launch code fills with the next numbers of `rand`.
  std::optional<Array> draws;
  /// The nests in terms of cells, before any pass has changed the order of their statements.
  Nests asWritten;
  std::vector<Launch> launches;
  /// In the order of their launches: see Step.h.
  std::vector<std::shared_ptr<const Step>> steps;
  std::vector<Scan> scans;
  Speculation speculation;
  std::vector<OwnerTable> ownerTables;
  /// Variables of the host: see transform/Capacities.h.
  std::vector<Expr> capacities;
  /// The plan to take for good once cells repeat, or lists keep changing.
  std::optional<Owning> fallsBackTo;
  /// That plan, unless it was refused.
  std::shared_ptr<const SiteIR> fallback;
  /// For each final value that later nests use: the device address of its sum.
  ExprMap keptSums;
  /// What depends on the nests' final values.
  std::vector<Definition> after;
  std::vector<Output> outputs;

  /// Whether a call, or --fp=fast, may round otherwise than the host: see Rounding.h.
  bool rounds = false;
  /// The functions of libm for which the kernels give glibc's bits: "expf".
  std::set<std::string> glibcCalls;
  /// Whether the kernels flush denormals while the host does.
  bool flushes = false;
  /// Whether kernels also come with 32-bit indices.
  bool narrowIndices = false;
  /// Whether a kernel may start while the one before it ends.
  bool overlapsKernels = false;

  /// In the order in which they run.
  [[nodiscard]] Nests nests() const;
  /// Gives each nest a launch of its own.
  void setNests(const Nests &all);
  /// The host's variables that wait for the device: final values, and what depends on them.
  [[nodiscard]] ExprSet lateValues() const;
  /// Whether an output needs one of those, so that the host must wait.
  [[nodiscard]] bool waits() const;
  /// Whether a nest leaves a value in a scalar.
  [[nodiscard]] bool hasResults() const;
  [[nodiscard]] bool needsInspector() const;
  [[nodiscard]] bool hasWaves() const;
  [[nodiscard]] std::set<Array> writtenArrays() const;
  /// Those that must come between the launch and the next.
  [[nodiscard]] std::vector<const Scan *> scansAfter(const Launch &launch) const;
};

/// The form that the first pass takes: one nest, with all of the region's body.
SiteIR siteOf(Region region);

} // namespace looplift::ir
