// Counts a site's work in terms of its parameters, for the runtime's cost model.
//   for (i = 1; i < n; i++) b[i] = a[i - 1] + a[i];      4 operations and 16 bytes, n - 1 times
// What the host would do is counted at its least, and what only the device side does generously.
#include "analysis/Additions.h"
#include "analysis/Counter.h"
#include "analysis/HostCost.h"
#include "analysis/Sampler.h"
#include "ir/Intrinsic.h"
#include "ir/site/Guesses.h"
#include "ir/site/Rounding.h"
#include "transform/Pass.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Accesses;
using analysis::Cost;
using Kind = Stmt::Kind;

/// For each addition of an ordered scatter: three passes of a radix sort, and a gather.
constexpr double SortOperations = 100;
constexpr double SortLaunches = 10;
/// Of the additions under a test of data, such as a cutoff. Threads that count theirs keep no slots
/// for the others.
constexpr double ShareOfTested = 0.125;
/// For each cell of a scan, and for all of it.
constexpr double ScanOperations = 10;
constexpr double ScanLaunches = 2;
/// For each number of `rand`: what the library takes, and what the launch code takes to make and
/// send it, in operations of a device that is full.
constexpr double DrawOperations = 60;
constexpr double SendOperations = 400;
constexpr double SkipOperations = 150;
/// Threads enough for the runtime to take a sample.
constexpr double LongLoop = 256;
/// Straight-line code that threads repeat is counted from this cost on.
constexpr int LongPrelude = 100;
/// An inspector is never vectorised, and checks that each value is current.
constexpr int InspectorSlowdown = 2;
constexpr int LookUpOperations = 20;
constexpr int WideningOperations = 8;
constexpr int RowVisitOperations = 80;

Loops loopsThatMove(const Access &access, const Accesses &accesses) {
  Loops loops;
  // Where data says that a loop starts, as for a CSR matrix's row, it starts somewhere new each
  // time.
  bool movesOn = false;
  for (const Stmt *loop : std::views::reverse(access.context.loops))
    if (movesOn || mentions(access.load, loop->target)) {
      loops.insert(loops.begin(), loop);
      movesOn = movesOn || !accesses.isPure(loop->value);
    }
  return loops;
}

/// The same, for a count of distinct cells. The neighbours that a list gives each particle or row
/// are those of others too.
Loops loopsToNewCells(const Access &access, const Accesses &accesses) {
  Loops loops = loopsThatMove(access, accesses);
  const auto isOfNeighbours = [&,
                               outermost = loops.empty() ? nullptr : loops[0]](const Stmt *loop) {
    const auto isDirect = [&](const Polynomial &subscript) {
      return subscript.hasAtom(
          [&](Expr atom) { return !hasLoad(atom) && mentions(atom, loop->target); });
    };
    return loop != outermost && !accesses.isPure(tripBound(*loop)) &&
           mentions(access.load, loop->target) && llvm::none_of(access.subscripts, isDirect);
  };
  if (!access.writes)
    std::erase_if(loops, isOfNeighbours);
  return loops;
}

/// Tells the members of a struct apart, but not a cell from its neighbours.
std::int64_t placeInCell(const Access &access, const Loops &moving) {
  std::int64_t stride = 0;
  for (const Stmt *loop : moving)
    stride = std::gcd(stride, access.byte.coefficient({loop->target}));
  return stride == 0 ? 0 : (access.byte.coefficient({}) % stride + stride) % stride;
}

/// What an inspector spends on its findings, outside its inner loops.
int costOfNoting(const Body &body) {
  int cost = 0;
  for (const Stmt &stmt : body)
    if (stmt.kind == Kind::Visit)
      cost += RowVisitOperations;
    else if (stmt.kind == Kind::Assign && stmt.target->type == Type::Range)
      cost += WideningOperations;
    else if (!isLoop(stmt))
      cost += costOfNoting(stmt.body) + costOfNoting(stmt.otherwise);
  return cost;
}

bool foldsFloats(const Stmt &stmt) {
  return stmt.kind == Kind::Reduce && stmt.reduction.kind == Reduction::Kind::Fold &&
         isFloat(stmt.target->type);
}

/// Adds one nest's share to the site's work.
class NestWork {
public:
  NestWork(const NestPtr &nest, SiteIR &site, Context &context)
      : nest(*nest), site(site), work(site.work), arithmetic(context.options.arithmetic),
        accesses(context.analyses.accesses(nest)),
        counter(*nest, accesses, site.launches.size() == 1),
        costs(analysis::hostCostsOf(nest->body, accesses, arithmetic)),
        threads(parallelLoopsOf(*nest)) {
    if (threads.empty() && hasLoop(nest->body) && context.purpose == Purpose::Launch) {
      const auto waves = std::get<analysis::Mapping>(context.analyses.directMapping(nest, site));
      threads = waves.loops;
      solved = waves.solved;
      counter.add(work.launches, {solved}, static_cast<double>(waves.weights.size()));
    }
  }

  /// `changed`: the roots of the arrays that earlier nests of the site write.
  void findTrips(const ExprSet &changed) {
    std::set<const Stmt *> uncertain = analysis::findUncertainLoops(nest.body, accesses);
    for (const Cost &cost : costs)
      if (!cost.loops.empty() && counter.isGuessed(*cost.loops.back()))
        uncertain.insert(cost.loops.back());
    for (const Stmt *loop : uncertain)
      counter.assume(*loop, counter.cautiousTrips(*loop));
    if (uncertain.empty() || threads.empty())
      return;
    Loops independent = threads;
    independent.push_back(solved);
    auto slice = analysis::sliceForTrips(nest, costs, uncertain, independent);
    if (!slice || !canRunFirst(slice->sampler, changed))
      return;
    for (const Stmt *loop : uncertain)
      counter.assume(*loop, real(Type::F64, LongLoop));
    const auto [count, weight] = counter.count(threads);
    slice->sampler.threads =
        weight == 1 ? count : binary(Op::Multiply, real(Type::F64, weight), count);
    for (auto [loop, original] : llvm::zip(slice->sampler.loops, slice->originals))
      if (uncertain.contains(original)) {
        loop.guess = counter.cautiousTrips(*original);
        counter.assume(*original, loop.trips);
      }
    work.samplers.push_back(std::move(slice->sampler));
  }

  using Cells = std::set<std::tuple<Array, std::pair<Expr, double>, std::int64_t>>;

  void addHostSide(Cells &counted) const {
    for (const auto &[operations, loops] : costs)
      counter.add(work.operations, loops, operations);
    addLookUps();
    for (const Access &access : accesses.all) {
      const Loops moving = loopsToNewCells(access, accesses);
      const bool isScratch = access.array().space == Space::Scratch;
      if ((access.writes || !isScratch) &&
          counted.emplace(access.array(), counter.count(moving), placeInCell(access, moving))
              .second)
        counter.add(isScratch ? work.scratch : work.bytes, moving, access.width());
    }
  }

  void addDeviceSide() const {
    addRepeated();
    addDraws();
    // A copy to undo it by, or a slice that reads as much.
    if (hasRequire(nest.body) || usuallyGuesses(site) || !nest.owners.arrays.empty())
      for (const Array &array : accesses.written) {
        const Access &store = *llvm::find_if(accesses.all, [&](const Access &access) {
          return access.writes && access.array() == array;
        });
        counter.add(work.scratch, loopsThatMove(store, accesses), 2 * store.width());
      }
    bool sorts = llvm::is_contained(llvm::make_second_range(nest.owners.arrays), Ownership::Turns);
    if (sorts)
      counter.add(work.repeated, threads, SortOperations);
    const bool counts = analysis::countsAdditions(nest, accesses);
    for (const Access &access : accesses.all)
      if (access.writes && isOrderedAddition(*access.stmt)) {
        counter.add(work.repeated, access.context.loops,
                    SortOperations * (counts && !access.context.exact ? ShareOfTested : 1));
        sorts = true;
      }
    if (sorts)
      work.launches[real(Type::F64, 1)] += SortLaunches;
    forEachStmt(nest.body, [&](const Stmt &stmt) {
      if (isReordered(stmt) || (work.team && foldsFloats(stmt)))
        work.reorders = arithmetic != Arithmetic::Fast && !site.rounds && !site.mayLimitTeam;
    });
  }

  /// False if the inspector is another nest's.
  [[nodiscard]] bool addInspector(const Inspector &inspector) const {
    std::vector<Cost> slice =
        analysis::hostCostsOf(inspector.body, analysis::Variance(inspector.body), arithmetic);
    for (auto &[operations, loops] : slice) {
      operations = (InspectorSlowdown * operations) +
                   costOfNoting(loops.empty() ? inspector.body : loops.back()->body);
      for (const Stmt *&loop : loops)
        if (loop = originalOf(*loop); loop == nullptr)
          return false;
    }
    for (const auto &[operations, loops] : slice)
      counter.add(work.inspected, loops, loops.empty() ? 0 : operations);
    return true;
  }

  [[nodiscard]] Work::Sum threadCount() const {
    Work::Sum count;
    counter.add(count, threads, 1);
    return count;
  }

  [[nodiscard]] double guessOperations() const { return analysis::guessOperations(nest.body); }

  /// Whether a thread has a loop of its own that may be long.
  [[nodiscard]] bool hasLongThreads() const {
    return llvm::any_of(costs, [&](const Cost &cost) {
      return analysis::guessIterations(serialOf(cost.loops)) >= analysis::TripsFromData;
    });
  }

  void addSpan() const {
    for (const auto &[operations, loops] : costs)
      counter.add(work.span, serialOf(loops), operations);
  }

private:
  /// What an iteration loads by the result of a bisection lies nowhere near the last one's.
  void addLookUps() const {
    if (llvm::none_of(costs, [](const Cost &cost) {
          return !cost.loops.empty() && analysis::bisects(*cost.loops.back());
        }))
      return;
    ExprSet seen;
    for (const Access &access : accesses.all)
      if (access.context.conditions.empty() && !accesses.isPure(access.byte) &&
          seen.insert(access.load).second)
        counter.add(work.operations, access.context.loops, LookUpOperations);
  }

  [[nodiscard]] Loops serialOf(Loops loops) const {
    std::erase_if(loops, [&](const Stmt *loop) { return llvm::is_contained(threads, loop); });
    return loops;
  }

  /// Whether the host has all that it needs before the site's first nest.
  [[nodiscard]] bool canRunFirst(const Sampler &sampler, const ExprSet &changed) const {
    ExprSet known;
    for (const Input &input : site.inputs)
      known.insert(input.variable);
    for (const Definition &definition : site.before)
      known.insert(definition.variable);
    bool isStale = false;
    forEachCell(sampler.body,
                [&](Expr cell) { isStale = isStale || changed.contains(arrayOf(cell).root); });
    return !isStale && std::ranges::includes(known, sampler.parameters());
  }

  /// Each thread runs all that stands round and beside its parallel loops.
  void addRepeated() const {
    const auto isRoundThreads = [&](const Stmt *loop) {
      return llvm::is_contained(accesses.loops.at(threads.back()).context.loops, loop);
    };
    for (const auto &[operations, loops] : costs) {
      Loops all = serialOf(loops);
      if (all.size() + threads.size() == loops.size())
        continue;
      llvm::append_range(all, threads);
      if (operations >= LongPrelude || !llvm::all_of(loops, isRoundThreads))
        counter.add(work.repeated, all, operations);
    }
  }

  void addDraws() const {
    for (const Access &access : accesses.all)
      if (access.array() == site.draws) {
        counter.add(work.operations, access.context.loops, DrawOperations);
        counter.add(work.repeated, access.context.loops, SendOperations);
        counter.add(work.scratch, access.context.loops, access.width());
      }
    forEachStmt(nest.body, [&](const Stmt &stmt) {
      if (stmt.value &&
          anyOf(stmt.value, [](Expr part) { return calleeOf(part) == Intrinsic::SkipAhead; }))
        counter.add(work.repeated, threads, SkipOperations);
    });
  }

  /// The nest's loop of which this is a copy, or null.
  [[nodiscard]] const Stmt *originalOf(const Stmt &copy) const {
    for (const auto &[operations, loops] : costs)
      if (!loops.empty() && loops.back()->target == copy.target &&
          loops.back()->label == copy.label)
        return loops.back();
    return nullptr;
  }

  const Nest &nest;
  const SiteIR &site;
  Work &work;
  Arithmetic arithmetic;
  const Accesses &accesses;
  analysis::Counter counter;
  std::vector<Cost> costs;
  Loops threads;
  /// As in Mapping.
  const Stmt *solved = nullptr;
};

void countThreads(const std::vector<NestWork> &nests, Work &work) {
  if (nests.empty())
    return;
  work.threads = std::ranges::max_element(nests, {}, &NestWork::guessOperations)->threadCount();
  const auto differs = [&](const NestWork &nest) { return nest.threadCount() != work.threads; };
  if (llvm::any_of(nests, differs) && std::ranges::any_of(nests, &NestWork::hasLongThreads))
    std::ranges::for_each(nests, &NestWork::addSpan);
}

void countScans(const std::vector<Scan> &scans, Work &work) {
  for (const Scan &scan : scans) {
    const Expr cells = convert(Type::F64, scan.count);
    work.repeated[cells] += ScanOperations + (scan.classes ? SortOperations : 0);
    work.scratch[cells] += 2 * sizeOf(scan.identity->type);
    work.launches[real(Type::F64, 1)] += ScanLaunches + (scan.classes ? SortLaunches : 0);
  }
}

} // namespace

Outcome countWork(SiteIR site, Context &context) {
  std::vector<NestWork> nests;
  NestWork::Cells counted;
  ExprSet changed;
  for (const NestPtr &nest : site.nests()) {
    NestWork &share = nests.emplace_back(nest, site, context);
    if (context.purpose == Purpose::Launch) {
      share.findTrips(changed);
      share.addDeviceSide();
    }
    share.addHostSide(counted);
    for (const Array &array : context.analyses.accesses(nest).written)
      changed.insert(array.root);
  }
  countThreads(nests, site.work);
  countScans(site.scans, site.work);
  for (const Inspector &inspector : site.premises.inspectors)
    for (const NestWork &nest : nests)
      if (nest.addInspector(inspector))
        break;
  return site;
}

} // namespace looplift::transform
