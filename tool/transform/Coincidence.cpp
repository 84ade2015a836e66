// Finds the arrays that may be one array, though one of them is written.
//   for (i...) y[i] += a * x[i];      also right as axpy(x, x)
//   for (k...) { for (i...) t[i] = in[k][i]; ...; for (i...) out[k][i] = t[i]; }
// An array that is only used as another is written, at the same cells and in loops alike, adds no
// dependence between threads to those that the other has. Within a thread, the accesses must still
// be in the source's order.
#include "ir/site/Guesses.h"
#include "transform/Pass.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Accesses;
using Uses = std::vector<const Access *>;

/// Stores::disturb() takes it that arrays used at a fixed cell are never one.
bool moves(const Access &access, const Accesses &accesses) {
  return std::ranges::any_of(access.subscripts, [&](const Polynomial &index) {
    return index.hasAtom([&](Expr atom) {
      return anyOf(atom, [&](Expr part) { return accesses.isCounter(part); });
    });
  });
}

/// Whether its values are read at another time than the nest shows, or from copies.
bool isDisplaced(const Array &array, const SiteIR &site) {
  return array.space == Space::Scratch || site.arrays.at(array).privatised ||
         site.arrays.at(array).isReread || guessedArrays(site).contains(array) ||
         std::ranges::any_of(site.premises.inspectors, [&](const Inspector &inspector) {
           return inspector.steering.contains(array);
         });
}

/// Whether it is one cell of each array, in the same iterations.
bool isSameUse(const Access &a, const Access &b) {
  return a.context == b.context && a.byte == b.byte && std::ranges::equal(a.rows(), b.rows());
}

/// The same, where the use may have loops of its own, if their bounds are those of serial loops
/// round the write. A thread would run all of its own loop, but only its share of a parallel one.
bool isAlike(const Access &a, const Access &b, const Accesses &accesses, bool hasWaves) {
  if (a.context.loops.size() != b.context.loops.size() ||
      bufferOf(a.load).strides != bufferOf(b.load).strides)
    return false;
  ExprMap counters;
  const auto agree = [&](Expr mine, Expr theirs) {
    return accesses.isPure(mine) && substitute(mine, counters) == theirs;
  };
  for (const auto [mine, theirs] : llvm::zip(a.context.loops, b.context.loops)) {
    if (mine == theirs)
      continue;
    if (hasWaves || theirs->isParallel() || mine->step != theirs->step ||
        !agree(mine->value, theirs->value) || !agree(mine->limit, theirs->limit))
      return false;
    counters[mine->target] = theirs->target;
  }
  const auto renamed = [&](Expr atom) { return substitute(atom, counters); };
  return std::ranges::equal(a.context.conditions, b.context.conditions, agree) &&
         std::ranges::equal(a.subscripts, b.subscripts,
                            [&](const Polynomial &mine, const Polynomial &theirs) {
                              return accesses.isPure(mine) && mine.withAtoms(renamed) == theirs;
                            });
}

/// All that settles when the accesses to some arrays happen, in relation to each other.
auto orderOf(const std::set<Array> &arrays, const Accesses &accesses) {
  using Range = std::tuple<Expr, Expr, Expr, std::int64_t>;
  std::vector<std::tuple<Expr, bool, std::vector<Range>, std::ptrdiff_t>> order;
  Loops last;
  for (const Access &access : accesses.all) {
    if (!arrays.contains(access.array()))
      continue;
    const Loops &loops = access.context.loops;
    std::vector<Range> ranges;
    for (const Stmt *loop : loops)
      ranges.emplace_back(loop->target, loop->value, loop->limit, loop->step);
    order.emplace_back(access.load, access.writes, std::move(ranges),
                       std::ranges::mismatch(loops, last).in1 - loops.begin());
    last = loops;
  }
  return order;
}

class Grouper {
public:
  Grouper(const SiteIR &site, const NestPtr &nest, Context &context)
      : site(site), context(context), accesses(context.analyses.accesses(nest)),
        hasWaves(parallelLoopsOf(*nest).empty()) {
    for (const Access &access : accesses.all)
      uses[access.array()].push_back(&access);
    std::erase_if(uses, [&](const auto &entry) {
      const Type type = entry.second[0]->load->type;
      return isDisplaced(entry.first, site) || !isFloat(type) ||
             !llvm::all_of(entry.second, [&](const Access *access) {
               return access->load->type == type && moves(*access, accesses);
             });
    });
  }

  std::vector<std::set<Array>> run() {
    std::vector<std::set<Array>> groups;
    for (const Array &written : accesses.written) {
      if (!uses.contains(written))
        continue;
      std::set<Array> group = groupOf(written, &Grouper::followsWrites);
      if (group.size() > 1 && !keepsOrder(group))
        group = groupOf(written, &Grouper::isPointwise);
      if (group.size() < 2 ||
          llvm::all_of(group, [&](const Array &one) { return isDeclared(one); }))
        continue;
      std::erase_if(uses, [&](const auto &entry) { return group.contains(entry.first); });
      groups.push_back(std::move(group));
    }
    return groups;
  }

private:
  using Test = bool (Grouper::*)(const Array &, const Array &) const;

  [[nodiscard]] std::set<Array> groupOf(const Array &written, Test test) const {
    std::set<Array> group{written};
    for (const auto &[array, own] : uses)
      if (array.tables == written.tables && own[0]->load->type == uses.at(written)[0]->load->type &&
          (this->*test)(array, written))
        group.insert(array);
    return group;
  }

  /// An inspector follows tests of data and exits, which contexts leave out. What it finds of a
  /// write does not hold for the iterations that skip it.
  [[nodiscard]] bool canStandFor(const Access &write, const Access &use) const {
    return write.writes &&
           (write.context.exact || write.stmt == use.stmt || site.premises.inspectors.empty());
  }

  [[nodiscard]] bool hasOneUse(const Array &array, const Array &written) const {
    const auto isSame = [&](const Access *use) { return isSameUse(*use, *uses.at(written)[0]); };
    const auto isCovered = [&](const Access *use) {
      return isSame(use) && llvm::any_of(uses.at(written), [&](const Access *write) {
               return array == written || canStandFor(*write, *use);
             });
    };
    return llvm::all_of(uses.at(array), isCovered) && llvm::all_of(uses.at(written), isSame);
  }

  /// Each cell is used in one iteration only, and no pass exchanges the statements of that.
  [[nodiscard]] bool isPointwise(const Array &array, const Array &written) const {
    return hasOneUse(array, written) &&
           std::ranges::all_of(uses.at(written)[0]->context.loops, &Stmt::isParallel);
  }

  /// Kernels are slower for arrays that may be one, so this asks for a sign that they are.
  [[nodiscard]] bool followsWrites(const Array &array, const Array &written) const {
    const auto follows = [&](const Access *use) {
      return llvm::any_of(uses.at(written), [&](const Access *write) {
        return canStandFor(*write, *use) && isAlike(*use, *write, accesses, hasWaves);
      });
    };
    return array == written || (!hasWaves && hasOneUse(array, written)) ||
           (site.passedTwice.contains(array.root) && site.passedTwice.contains(written.root) &&
            llvm::all_of(uses.at(array), follows));
  }

  [[nodiscard]] bool keepsOrder(const std::set<Array> &group) const {
    return site.asWritten.size() == 1 &&
           orderOf(group, accesses) == orderOf(group, context.analyses.accesses(site.asWritten[0]));
  }

  [[nodiscard]] bool isDeclared(const Array &array) const {
    const auto object = site.objects.find(array.root);
    return object != site.objects.end() && object->second.bytes > 0;
  }

  const SiteIR &site;
  Context &context;
  const Accesses &accesses;
  /// Their loops are not marked before the pass `skew`.
  bool hasWaves;
  /// Of the arrays that can be in a group, and are in none yet.
  std::map<Array, Uses> uses;
};

} // namespace

Outcome allowCoincidence(SiteIR site, Context &context) {
  const Nests nests = site.nests();
  if (nests.size() != 1 || !nests[0]->owners.arrays.empty() ||
      std::ranges::any_of(context.analyses.accesses(nests[0]).all, &Access::reduces))
    return site;
  for (int number = 0; const std::set<Array> &group : Grouper(site, nests[0], context).run()) {
    ++number;
    for (const Array &array : group)
      site.arrays.at(array).coincides = number;
  }
  return site;
}

} // namespace looplift::transform
