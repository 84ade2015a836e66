// What the launch code of a site asks of the runtime. A site's function reads:
//
//   static Site site{Site::Single, {"heat.c", 54, 59}};
//   Launch launch(site);
//   if (launch.declinesForTraps() || !launch.weigh(work)) return 0;
//   Array &u = launch.array<float>("u", root, {{8, 0}, {8, 0}});
//   u.reads(Box{sweep(0, n), sweep(0, n), sweep(0, n)});
//   if (!launch.bind()) return 0;
//   launch.run(kernel, {blocks, {32, 4, 1}}, u, u.stride(0), u.stride(1));
//   launch.ran(0, threads);
//   return launch.finish();
//
// Every allocation and every check of the host's precedes the first kernel, and confirm() undoes
// kernels whose own checks fail. So a site either runs whole or not at all.
#ifndef LOOPLIFT_LAUNCH_H
#define LOOPLIFT_LAUNCH_H

#include "looplift/device/checks.h"
#include "looplift/device/device.h"
#include "looplift/device/grid.h"
#include "looplift/device/strides.h"
#include "looplift/device/window.h"
#include "looplift/host/host.h"
#include "looplift/launch/box.h"
#include "looplift/launch/cell_block.h"

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>

namespace looplift {

/// A nest, named by its lines in the user's source. Equal names are one nest in the statistics.
struct Nest {
  const char *file;
  int line;
  int endLine;
};

class Attempt;
struct SiteState;
struct StencilStep;

/// A statement, or a run of them, that the device can do. Constant-initialised.
struct Site {
  enum Kind : std::uint8_t {
    /// The text that it falls back to has no guards: declining makes the footprints current.
    Single,
    /// A Single that is worth a launch only if its data is on the device already (`memcpy`).
    Follower,
    /// A Single that never launches: one guard, hoisted out of a host loop.
    HostOnly,
    /// It falls back to guarded text or to smaller sites: declining moves and counts nothing.
    Enclosing,
    /// A call to BLAS or FFTW. The runtime guards it by other means if it is declined.
    Call,
  };
  constexpr Site(Kind kind, const Nest *nests, int nestCount, const char *hostReason = nullptr,
                 double tolerance = 0, bool flushes = false)
      : kind(kind), nests(nests), nestCount(nestCount), hostReason(hostReason),
        tolerance(tolerance), flushes(flushes) {}
  constexpr Site(Kind kind, Nest nest, const char *hostReason = nullptr, double tolerance = 0,
                 bool flushes = false)
      : kind(kind), nests(&only), nestCount(1), hostReason(hostReason), tolerance(tolerance),
        flushes(flushes), only(nest) {}

  Kind kind;
  const Nest *nests;
  int nestCount;
  /// For HostOnly, the name of the reason.
  const char *hostReason;
  /// How far a float may differ from the host's under LOOPLIFT_CHECK, relatively. 0: equal bits.
  /// Negative under fast math, which also launches whatever the floating-point mode is.
  double tolerance;
  /// Whether its kernels flush denormals while the host does.
  bool flushes;
  /// What Launch::requireHostLibm() has found, if anything.
  bool libmMatches = false;
  bool libmDiffers = false;
  /// Runs that stay on the host after a failed check, and how many the next one costs.
  int pause = 0;
  int penalty = 0;
  /// It does without its preferred inspector for now.
  bool skipsInspector = false;
  bool yielded = false;
  SiteState *state = nullptr;
  Nest only{};

  /// Whether it has left its text to another plan for good: see Launch::mayYield().
  [[nodiscard]] bool hasYielded() const { return __atomic_load_n(&yielded, __ATOMIC_RELAXED); }
};

/// Why a check of the launch code may send a site to the host. docs/reasons.md explains each.
namespace unmet {
constexpr const char *bounds = "wrap-or-exit";
constexpr const char *folding = "folded-call";
constexpr const char *flushing = "rounding-mode";
constexpr const char *subscripts = "shared-cells";
constexpr const char *independence = "dependent-iterations";
constexpr const char *filling = "unfilled-work-array";
constexpr const char *size = "too-many-iterations";
constexpr const char *sum = "empty-sum";
} // namespace unmet

/// One pointer hop of an access path: the pointer is at `table + index * stride + offset`.
struct Table {
  std::int64_t stride;
  std::int64_t offset;
};

/// An access path with more hops than this is declined.
constexpr int maxTables = 7;
/// See struct_of_arrays.h.
constexpr int structsOfBlock = 128;

enum Use : std::uint8_t {
  Read = 1,
  /// Some of the bytes may be written, and the rest keep their values.
  Write = 2,
  /// Every byte is written before the site reads it, so none need be uploaded.
  Overwrite = 6,
};

enum Certainty : std::uint8_t {
  /// Every row named exists, and its bytes lie within one object.
  Certain,
  /// A condition may keep the program from some of it: rows may be null or garbage, and bytes may
  /// be unmapped, read-only or another object's.
  Possible,
  /// As Possible, and a range that has no bound is for the launch to guess: see Array::window().
  Guessed,
};

/// Whether a site's text may be left before its end, in a way that only its kernels find out.
enum class Exits : std::uint8_t {
  None,
  /// As for an assertion or a warning.
  Rare,
  /// It may well be usual, as for a `break`.
  Likely,
  /// The kernels look for the first, and their result stands.
  Sought,
};

/// When a site gives way to another plan for its text.
enum class Yields : std::uint8_t {
  Never,
  IfCellsRepeat,
  /// Also if its inspector's findings do not last.
  IfListsChange,
};

/// Whether the host will ask for a kernel's results, or only later kernels use them.
enum Fetching : std::uint8_t { Fetched, Unfetched };

/// How LOOPLIFT_CHECK compares and prints an array's cells.
enum class CellType : std::uint8_t { Bytes, Integer, Float, Double };

/// An access path, as one launch uses it: a root, pointer hops, and a row of bytes at the end.
class LOOPLIFT_LOCAL Array {
public:
  /// Adds a box to the footprint: a range of indices for each table, and a range of byte offsets
  /// from the row's pointer. A box with an empty range adds nothing.
  void touch(Use use, Certainty certainty, std::initializer_list<Range> indices, Range bytes);
  /// The same for all the cells of a box of subscripts, moved by each of the offsets. The first
  /// subscripts go through the tables, and the others have these strides, in units. All must exist.
  template <std::size_t Rank, std::size_t Flat = 1>
  void reads(const Box<Rank> &box, const Strides<Flat> &steps = {1},
             detail::Given<Offsets<Rank>> offsets = {});
  template <std::size_t Rank, std::size_t Flat = 1>
  void writes(const Box<Rank> &box, const Strides<Flat> &steps = {1},
              detail::Given<Offsets<Rank>> offsets = {});
  /// For cells that the site writes before it reads any. There is at most one offset.
  template <std::size_t Rank, std::size_t Flat = 1>
  void overwrites(const Box<Rank> &box, const Strides<Flat> &steps = {1},
                  detail::Given<Offsets<Rank>> offsets = {});
  /// For an array with many boxes. `key` holds every value that they depend on. True if the site
  /// has given this array's boxes under that key before: then touch() is not called.
  bool recall(std::initializer_list<std::int64_t> key);
  /// Adds one cell that the nest does touch. Called in an inspector's inner loop, so it must be
  /// quick.
  void visit(Use use, std::initializer_list<std::int64_t> indices, std::int64_t byte, int size);
  /// Likewise, but says which iteration uses the cell. The launch is declined if two claim one
  /// cell, and either writes it. An array's cells are of one size, and aligned to it.
  void claim(Use use, std::initializer_list<std::int64_t> indices, std::int64_t byte,
             std::int64_t iteration);
  /// Says that an inspector reads this array's values, so a change to them outdates the
  /// inspector.
  void steersInspector();
  /// The same for an array of structs that the site writes, though not in the members that steer.
  void steersBySparedMembers();
  /// Arrays with the same positive number may be one array (equal root and tables), though written.
  /// Otherwise a written footprint that overlaps another footprint, or itself, declines the launch.
  void mayCoincide(int group);
  /// The kernels take a flat array as structs of so many words, through a StructForm.
  void holdsStructs(int words, int wordSize);
  /// No kernel uses it, so it needs no mirror. Its footprint is that of the site's text.
  void staysOnHost();
  /// Unless the launch is narrow(), its kernels take step() in place of stride().
  void mayBePacked();
  /// A kernel writes it before the last confirm().
  void mayBeUndone();

  // After bind(): cell (i, j, byte) is at base[i * stride(0) + j * stride(1) + byte / unit].
  template <class T> [[nodiscard]] Cells<T> base() const;
  template <class T> operator Cells<T>() const { return base<T>(); }
  [[nodiscard]] Address address() const { return reinterpret_cast<Address>(origin); }
  [[nodiscard]] std::int64_t stride(int table) const { return strides[table]; }
  [[nodiscard]] RowStep step(int table) const { return {strides[table], rowStarts}; }
  /// The byte offsets from the base that lie in device memory.
  [[nodiscard]] Range room() const {
    return {allocationBegin - origin, allocationEnd - origin - 1};
  }
  /// The structs that are transposed.
  [[nodiscard]] Range transposed() const;
  /// What threads must test each of its cells against, if the site has Guessed touches of it.
  template <int Rank> [[nodiscard]] Window<Rank> window() const {
    Window<Rank> guessed;
    giveWindow(guessed.first, guessed.last, guessed.misses, guessed.missed);
    return guessed;
  }

protected:
  Array() = default;

  char *origin = nullptr;
  const char *allocationBegin = nullptr;
  const char *allocationEnd = nullptr;
  std::int64_t strides[maxTables] = {};
  Address rowStarts = 0;
  mutable CellType cellType = CellType::Bytes;
  /// What an inspector has visited of a flat array: the bytes read, and the bytes written.
  Range flatVisits[2];

private:
  /// `offsets` holds `count` lists of `rank` numbers.
  void touchCells(Use use, const Range *box, int rank, const std::int64_t *steps,
                  const int *offsets, std::size_t count);
  void giveWindow(std::int64_t *first, std::int64_t *last, Misses *&misses, int *&missed) const;
  void visitRow(Use use, std::initializer_list<std::int64_t> indices, Range bytes);
};

/// Counted work of one run of a site, for the cost model.
struct Work {
  /// Arithmetic and memory accesses, summed over all iterations. The unit is the time of one
  /// vectorised addition on the host, so a division or a call counts for many.
  double operations = 0;
  /// The iterations that run in parallel, in the code that carries the operations.
  double threads = 1;
  /// Bytes of the distinct cells touched, roughly.
  double bytes = 0;
  /// Kernels that it takes.
  double launches = 1;
  /// Whether the host must wait for a result.
  bool waits = false;
  /// Operations that the device does beyond those: what each thread repeats, and a scatter's sort.
  double repeated = 0;
  /// Operations that an inspector does on the host, in each run for which its last result is
  /// outdated.
  double inspected = 0;
  /// Bytes of device memory for copies of arrays.
  double scratch = 0;
  /// The host runs it on all its OpenMP threads.
  bool team = false;
  /// Its result depends on the side only by the free order of an OpenMP reduction.
  bool reorders = false;
  /// With any, the host may do only a small part of it. Launch::weigh() sets this.
  Exits exits = Exits::None;
};

/// One attempt to run a site on the device. Holds the runtime's lock where one is needed.
class LOOPLIFT_LOCAL Launch {
public:
  explicit Launch(Site &site) : site(site) {}
  Launch(const Launch &) = delete;
  Launch &operator=(const Launch &) = delete;
  ~Launch() {
    if (attempt != nullptr || cells != fewCells)
      close();
  }

  /// Comes first. Launch code does arithmetic that the program may never reach, and a device never
  /// traps. So if floating-point traps are enabled, this makes all of the host's memory current.
  bool declinesForTraps();
  /// Comes next, if the kernels have checks. The footprints then hold only if those pass, so the
  /// site's text must have guards, and declining moves nothing.
  void speculate(Exits kind) { exits = kind; }
  /// In its place, if they check only claims and capacities. The footprints hold in any case.
  void checksPlan() { planIsChecked = true; }
  /// Where it yields, shouldRetry() and Site::hasYielded() become true.
  void mayYield(Yields when) { yields = when; }

  /// A value that the site reads once, on the host. It is made current first, and the launch is
  /// declined if the site may write it.
  template <class T> T read(const void *address);
  /// The same, where a condition may keep the program from the address: 0 if it is unreadable.
  template <class T> T peek(const void *address);
  bool isReadable(const void *address, std::size_t size);
  /// Announces a store that the launch code makes after finish(), on the host. The cell is made
  /// current, and the launch is declined if it lies in a footprint, or overlaps another such cell
  /// or a value that was read. It may be read plainly afterwards.
  void willStore(void *address, std::size_t size);

  /// Counts the work. False: the host runs the site, and nothing need be made current for it.
  /// True promises no launch, only that the footprints are needed.
  bool weigh(const Work &counted);
  /// The same, where all numbers but the launches are those of each of so many iterations.
  bool weigh(double count, const Work &each) {
    return weigh({count * each.operations, count * each.threads, count * each.bytes, each.launches,
                  each.waits, count * each.repeated, count * each.inspected, count * each.scratch,
                  each.team, each.reorders});
  }

  /// `unit` is the size of what the kernel indexes by, a power of two up to 16. The launch is
  /// declined unless the rows are aligned to it on the device.
  Array &array(const char *name, const void *root, int unit, std::initializer_list<Table> tables);
  template <class Unit>
  Array &array(const char *name, Address root, std::initializer_list<Table> tables = {}) {
    return array(name, reinterpret_cast<const void *>(root), sizeof(Unit), tables);
  }

  /// A launch condition. If it fails, the site runs on the host for that reason.
  void require(bool holds, const char *reason);
  /// A condition without which the footprints themselves are not to be trusted.
  void requireForFootprints(bool holds, const char *reason);
  /// After weigh(): the kernels call these functions of device/glibc.h, so the host's must be the
  /// same. That is looked into only if the launch may still go ahead.
  void requireHostLibm(std::initializer_list<const char *> functions);
  [[nodiscard]] bool trustsFootprints() const { return footprintsHold; }

  // An inspector runs a nest's subscripts on the host, to learn the cells that no box bounds:
  //   if (launch.beginInspection({n}))
  //     for (...) x.visit(Read, {}, 8 * launch.look<int>(col + e), 8);
  // Its result is kept until the key, a root, a table or an array that steers it changes.

  /// It may load what the program does not. If that leads it astray, guesses take over.
  void inspectBothArms() { takesBothArms = true; }
  /// Its first part may go past an exit that only a later part finds.
  void inspectPastExits() { passesExits = true; }
  /// True if the inspector must run now; false if the last result stands, and has been restored.
  bool beginInspection(std::initializer_list<std::int64_t> key);
  /// All of that for an inspector that widens these ranges, and is false if a nest's requirement
  /// fails.
  template <class Inspector, class... Slots>
  void inspect(std::initializer_list<std::int64_t> key, Inspector inspector, Slots &...slots);
  /// A value that the inspector reads, made current first. Quick.
  template <class T> T look(const void *address);
  /// An entry of a table that the inspector follows.
  Address follow(const void *entry);
  /// The least and the greatest of `count` integers in a row, made current first.
  template <class T> Range lookOver(const void *address, std::int64_t count);
  /// A range that the inspector widens, kept with its result. Empty at first; stable while it
  /// runs.
  Range &inspected(int index);
  /// Whether an optional inspector is to replace the site's Possible and Guessed boxes.
  [[nodiscard]] bool boxesTooCoarse() const;

  /// Where a kernel leaves its combined results; see combine() in device.h.
  template <class R> Results<R> results(std::int64_t blocks, Fetching fetching = Fetched);
  /// Uninitialised device memory that lasts as long as this launch.
  template <class T> Cells<T> scratch(std::int64_t count);
  /// Some index into that does not fit in 32 bits.
  void needsWideIndices() { wide = true; }
  /// A bound that grows whenever a check with that mark fails. Then shouldRetry() is true.
  std::int64_t capacity(int mark);
  /// Where kernels report to confirm().
  Checks checks();

  /// Builds the mirrors and brings them up to date. False: the host runs the site.
  bool bind();
  /// In place of bind(), for a host loop that may end long before its footprints do. True if they
  /// hold anything that would have to move: then nothing has, and each access needs its guard.
  bool needsGuards();
  /// After bind() or a confirmation failed: an inspector or another guess may do better, and
  /// nothing has been counted. The caller starts again with a new Launch.
  [[nodiscard]] bool shouldRetry() const;
  /// Before weigh(): the inspector is optional, so Work::inspected counts only if boxesTooCoarse().
  void canInspect();
  /// The same for one that can take the place of Guessed boxes.
  void canInspectGuesses() { inspections = mayGuess = true; }
  /// Likewise, but it runs from the start, until its findings prove not to last. A launch that
  /// guesses in its place is never narrow().
  void preferInspector() { inspections = mayGuess = prefersInspector = true; }
  /// After bind(): every index into every array fits in 32 bits, all structs are transposed, and no
  /// rows are packed.
  [[nodiscard]] bool narrow() const;
  /// After bind(): no two arrays coincide.
  [[nodiscard]] bool apart() const;
  /// After weigh(). A launch that cannot go ahead may get a device without shared memory.
  [[nodiscard]] const DeviceShape &device() const;
  /// Whether tuned kernels are to run at sizes where they do not pay: see LOOPLIFT_EAGER.
  [[nodiscard]] bool eager() const;

  /// No kernel starts before the one before it has ended.
  void takeTurns() { overlaps = false; }
  /// Whether a Grid of that shape may cooperate.
  [[nodiscard]] bool holdsAtOnce(const void *kernel, const Grid &grid) const;
  /// Queues a kernel. Arguments convert to the kernel's parameter types. No blocks: no launch.
  template <class... Parameters, class... Arguments>
  void run(void (*kernel)(Parameters...), const Grid &grid, const Arguments &...arguments);
  /// The kernels up to endStep() are that step: see step.h. True if it wants the arguments.
  bool beginStep(const StencilStep &step);
  /// All plans of a step have the parameters of this kernel.
  template <class... Parameters, class... Arguments>
  void givePipelineArguments(void (*kernel)(Parameters...), const Arguments &...arguments);
  void endStep();
  // What the next kernel does, so that the runtime can save work: see launch/deferred.h.
  /// It only copies these cells.
  void hintCopy(const Array &to, const CellBlock &toCells, const Array &from,
                const CellBlock &fromCells);
  /// It stores to all these cells, and reads none. This may change bases, so take them later.
  void willOverwrite(const Array &array, const CellBlock &cells);

  /// Before kernels that only make checks: whether they have passed before, with these values and
  /// the same cells in these arrays.
  bool hasPassed(std::initializer_list<std::int64_t> key,
                 std::initializer_list<const Array *> arrays);
  /// Waits for the checks so far. False if one has failed: then all that the kernels have done is
  /// undone, and the launch is declined.
  bool confirm();
  /// After a kernel with Windows. The same if the launch has guessed, and otherwise it costs
  /// nothing.
  bool confirmGuesses();
  /// After a search: the share of its iterations that come before the match, or more than 1.
  void searched(double share);
  /// Waits for the kernel that was given `from`.
  template <class R> R fetch(const Results<R> &from);
  /// Whether ran() does anything.
  [[nodiscard]] bool counts() const;
  /// Counts a device run of the site's nest of that index.
  void ran(int nest, std::int64_t threads);
  /// True, unless the host is to run the site as well (LOOPLIFT_CHECK).
  bool finish();

private:
  friend class Attempt;

  /// A value that the launch code reads or stores on the host.
  struct HostCell {
    const void *address;
    std::uint32_t size;
    bool stored;
  };
  struct ResultMemory {
    void *partials;
    unsigned *arrivals;
    void *total;
  };

  Attempt &open();
  void close();
  void note(const void *address, std::size_t size, bool stored);
  void ensureCurrent(const void *address, std::size_t size);
  void makeCurrent(const void *address, std::size_t size);
  /// False, and the launch fails, if an inspector has gone past an exit to where nothing is.
  bool mayLook(const void *address, std::size_t size) {
    return !looksAhead || probeAhead(address, size);
  }
  bool probeAhead(const void *address, std::size_t size);
  char *allocate(std::int64_t count, std::size_t size);
  ResultMemory allocateResults(std::int64_t blocks, const void *identity, std::size_t size,
                               Fetching fetching);
  void awaitResults(void *value, const void *total, std::size_t size);
  void enqueue(const KernelCall &call);
  void keepPipelineArguments(const KernelCall &call);
  template <class... Parameters>
  void start(void (Launch::*take)(const KernelCall &), void (*kernel)(Parameters...),
             const Grid &grid, detail::Given<Parameters>... parameters);

  static constexpr unsigned fewCellCount = 24;

  Site &site;
  /// Set once the footprints are needed.
  Attempt *attempt = nullptr;
  const char *failedCondition = nullptr;
  Exits exits = Exits::None;
  Yields yields = Yields::Never;
  bool planIsChecked = false;
  bool looksAhead = false;
  bool footprintsHold = true;
  bool inspections = false;
  bool mayGuess = false;
  bool takesBothArms = false;
  bool passesExits = false;
  bool prefersInspector = false;
  bool overlaps = true;
  bool wide = false;
  /// Until bind(), the host is current for these addresses.
  Address currentBegin = 0;
  Address currentEnd = 0;
  unsigned cellCount = 0;
  unsigned cellCapacity = fewCellCount;
  HostCell *cells = fewCells;
  HostCell fewCells[fewCellCount];
};

template <class... Arrays> void mayCoincide(int group, Arrays &...arrays) {
  (arrays.mayCoincide(group), ...);
}

} // namespace looplift

#include "looplift/launch/members.h"

#endif
