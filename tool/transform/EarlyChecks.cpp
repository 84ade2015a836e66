// Makes a nest's checks in a slice of their own, before anything is stored.
//   for (i...) { v[i] = u[i] * u[i]; require (v[i] < big); }
//   for (i...) require (u[i] * u[i] < big);      for (i...) v[i] = u[i] * u[i];
// The nest then needs no copy to undo it, keeps its tuned kernels, and runs while the host goes on.
// The launch code leaves the slice out for as long as its inputs stay the same.
#include "analysis/ThreadChecks.h"
#include "analysis/Work.h"
#include "normalize/Normalize.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Accesses;
using Kind = Stmt::Kind;

/// A copy of one byte takes as long as so many operations.
constexpr double OperationsOfByte = 4;

bool mayBeOne(const Array &a, const Array &b, const SiteIR &site) {
  const int group = site.arrays.at(a).coincides;
  return a == b || (group != 0 && group == site.arrays.at(b).coincides);
}

class Slicer {
public:
  Slicer(const Nest &nest, const Accesses &accesses, const SiteIR &site)
      : nest(nest), accesses(accesses), site(site), anyOrder(storesInUncountedLoop(nest.body)) {}

  /// None if a check reads what the nest has stored, other than a cell that it has just written.
  std::optional<Nest> run() {
    for (const Access &access : accesses.all)
      if (!access.writes)
        follow(access);
    Nest slice{.guard = nest.guard, .initial = nest.initial, .onlyChecks = true};
    slice.body = expanded(nest.body, [&](const Stmt &original, Stmt stmt) {
      if (const auto own = replaced.find(&original); own != replaced.end())
        rewriteOperands(stmt, [&](Expr operand) { return substitute(operand, own->second); });
      if (const auto kept = forwarded.find(&original); kept != forwarded.end())
        return Body{assign(kept->second, stmt.value, stmt.where)};
      return isStore(stmt) || stmt.kind == Kind::Reduce ? Body() : Body{std::move(stmt)};
    });
    normalize::removeDeadCode(slice.body, {});
    const ExprSet read = effectsOf(slice.body).read;
    if (llvm::any_of(unknown, [&](Expr value) { return read.contains(value); }) ||
        parallelLoopsOf(slice).size() != parallelLoopsOf(nest).size())
      return std::nullopt;
    std::erase_if(slice.initial, [&](const auto &entry) { return !read.contains(entry.first); });
    renewCounters(slice.body);
    return slice;
  }

  /// Arrays that it reads before a store to another, and that then must not be that one.
  std::set<Array> apart;

private:
  /// No other thread stores what this one loads.
  [[nodiscard]] bool mayPrecede(const Access &store, const Access &load) const {
    const auto repeatsBoth = [&](const Stmt *loop) {
      return !loop->isParallel() && load.context.isInside(*loop);
    };
    return anyOrder || &store < &load || llvm::any_of(store.context.loops, repeatsBoth);
  }

  void follow(const Access &load) {
    std::vector<const Access *> stores;
    for (const Access &store : accesses.all) {
      if (!store.writes || !mayBeOne(store.array(), load.array(), site) || !mayPrecede(store, load))
        continue;
      if (store.array() == load.array() ? analysis::mayConflict(store, load)
                                        : site.passedTwice.contains(load.array().root))
        stores.push_back(&store);
      else if (store.array() != load.array())
        apart.insert(load.array());
    }
    if (stores.empty())
      return;
    const auto isOwnCell = [&](const Access *store) {
      return store->place == load.place && store->load->type == load.load->type &&
             !store->reduces();
    };
    Expr &value = replaced[load.stmt][load.load];
    if (unknown.contains(value) || !accesses.rereads(load) || !llvm::all_of(stores, isOwnCell)) {
      unknown.insert(value = variable("", load.load->type));
      return;
    }
    value =
        cells.try_emplace(load.place, variable(load.array().name(), load.load->type)).first->second;
    for (const Access *store : stores)
      forwarded[store->stmt] = value;
  }

  const Nest &nest;
  const Accesses &accesses;
  const SiteIR &site;
  bool anyOrder;
  /// By an access's place: the variable that stands for the cell.
  std::map<std::size_t, Expr> cells;
  std::map<const Stmt *, Expr> forwarded;
  std::map<const Stmt *, ExprMap> replaced;
  ExprSet unknown;
};

/// A guess, for which a cell's neighbours are in the cache.
double bytesOf(const Accesses &accesses, bool written) {
  std::map<std::pair<Array, Polynomial>, double> members;
  for (const Access &access : accesses.all)
    if (access.writes == written) {
      double &bytes = members[{access.array(), access.subscripts.back()}];
      bytes = std::max(bytes, access.width() * analysis::guessIterations(access.context.loops));
    }
  double all = 0;
  for (const double bytes : llvm::make_second_range(members))
    all += bytes;
  return all;
}

/// Integers are most often lists that seldom change.
bool onlyLoadsIntegers(const Accesses &accesses) {
  return !accesses.all.empty() && llvm::none_of(accesses.all, [](const Access &access) {
    return isFloat(access.load->type);
  });
}

bool maySlice(const Nest &nest) {
  return hasRequire(nest.body) && !wavesOf(nest) && !nest.firstMatch &&
         nest.owners.arrays.empty() && !effectsOf(nest.body).stored.empty();
}

/// Null unless it costs less than the copy that it spares.
NestPtr sliceOf(const NestPtr &nest, SiteIR &site, Context &context) {
  const Accesses &accesses = context.analyses.accesses(nest);
  Slicer slicer(*nest, accesses, site);
  std::optional<Nest> made = slicer.run();
  if (!made)
    return nullptr;
  NestPtr slice = share(std::move(*made));
  const Accesses &loads = context.analyses.accesses(slice);
  const double copied = 2 * bytesOf(accesses, true);
  const bool isCheap =
      bytesOf(loads, false) <= copied &&
      analysis::guessOperations(slice->body) <=
          (OperationsOfByte * copied) + (analysis::guessOperations(nest->body) / 4);
  if (!isCheap && !onlyLoadsIntegers(loads))
    return nullptr;
  for (const Array &array : slicer.apart)
    site.arrays.at(array).coincides = 0;
  return slice;
}

NestPtr withoutChecks(const Nest &nest) {
  Nest rest = nest;
  rest.body = expanded(nest.body, [](const Stmt &, Stmt stmt) {
    return stmt.kind == Kind::Require ? Body() : Body{std::move(stmt)};
  });
  rest.remarks.emplace_back("checked by an earlier kernel");
  return share(std::move(rest));
}

bool needs(const NestPtr &slice, const NestPtr &earlier, const SiteIR &site, Context &context) {
  const std::set<Array> &written = context.analyses.accesses(earlier).written;
  return earlier->onlyChecks || usesScratch(slice->body) ||
         llvm::any_of(context.analyses.accesses(slice).all, [&](const Access &load) {
           return llvm::any_of(written,
                               [&](const Array &one) { return mayBeOne(one, load.array(), site); });
         });
}

} // namespace

Outcome checkEarly(SiteIR site, Context &context) {
  Nests all;
  for (const NestPtr &nest : site.nests()) {
    const bool isOwnSlice = hasRequire(nest->body) && !analysis::hasEffect(effectsOf(nest->body));
    const NestPtr slice = isOwnSlice        ? nest
                          : maySlice(*nest) ? sliceOf(nest, site, context)
                                            : nullptr;
    if (slice) {
      const auto last = llvm::find_if(llvm::reverse(all), [&](const NestPtr &earlier) {
        return needs(slice, earlier, site, context);
      });
      all.insert(last.base(), slice);
    }
    if (!isOwnSlice)
      all.push_back(slice ? withoutChecks(*nest) : nest);
  }
  site.setNests(all);
  return site;
}

} // namespace looplift::transform
