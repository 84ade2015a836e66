// Keeps in a thread the few cells of a work array that an iteration fills and reads by itself.
//   for (k...) for (j...) { w[j][0] = ...; w[j][1] = ...; u[k][j] += w[j][0] * w[j][1]; }
// has a local array of two cells for `w[j]`. Only the last `k` writes the program's array, if
// anything reads that afterwards.
#include "transform/Copies.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;

/// The bytes of one row that an iteration touches.
struct Window {
  Polynomial first;
  std::int64_t size = 0;
};

/// With each loop within the scope at the end that makes the byte least, or greatest. None unless
/// those that move it have constant bounds.
std::optional<Polynomial> extremeByte(const Access &access, const Stmt &scope, bool greatest) {
  Polynomial byte = access.byte;
  for (const Stmt *loop : llvm::reverse(access.context.loops)) {
    if (loop == &scope)
      break;
    if (!analysis::uses(byte, loop->target))
      continue;
    const std::int64_t factor = byte.coefficient({loop->target});
    const std::optional<std::int64_t> first = asInteger(loop->value);
    const std::int64_t trips = asInteger(tripCount(*loop)).value_or(0);
    byte = byte - (Polynomial::atom(loop->target) * factor);
    if (!first || trips == 0 || analysis::uses(byte, loop->target))
      return std::nullopt;
    const bool takesLast = (factor * loop->step > 0) == greatest;
    byte += factor * (*first + (takesLast ? (trips - 1) * loop->step : 0));
  }
  return byte;
}

std::optional<Window> windowOf(const std::vector<const Access *> &all, const Stmt &scope,
                               const analysis::Accesses &accesses) {
  const ExprSet inner = effectsOf(scope.body).assigned;
  const auto isSteady = [&](const Polynomial &index) {
    return accesses.isPure(index) &&
           !index.hasAtom([&](Expr atom) { return mentionsAny(atom, inner); });
  };
  const std::optional<Polynomial> origin = extremeByte(*all[0], scope, false);
  if (!origin || !isSteady(*origin) || !llvm::all_of(all[0]->rows(), isSteady))
    return std::nullopt;
  std::int64_t begin = 0;
  std::int64_t end = 0;
  for (const Access *access : all) {
    const std::optional<Polynomial> least = extremeByte(*access, scope, false);
    const std::optional<std::int64_t> from = least ? (*least - *origin).asConstant() : std::nullopt;
    if (!from || !std::ranges::equal(access->rows(), all[0]->rows()) ||
        access->load->type != all[0]->load->type || access->byte.content() % access->width() != 0)
      return std::nullopt;
    begin = std::min(begin, *from);
    end = std::max(end,
                   *(*extremeByte(*access, scope, true) - *origin).asConstant() + access->width());
  }
  return Window{*origin + begin, end - begin};
}

/// Gives the nest with the array's window in a local array, or null. Unless the nest `needsCopies`
/// of it anyway, they are not worth a check that may keep the nest on the host.
NestPtr contracted(const Array &array, bool needsCopies, const NestPtr &nest, Premises &premises,
                   SiteIR &site, Context &context) {
  const analysis::Accesses &accesses = context.analyses.accesses(nest);
  const analysis::WorkArrays &workArrays = context.analyses.workArrays(nest);
  const std::vector<const Access *> all = accesses.to(array);
  const Stmt *scope = analysis::innermostLoopRound(all);
  const std::optional<Window> window = scope ? windowOf(all, *scope, accesses) : std::nullopt;
  if (!window || window->size > context.target.localBytes ||
      std::ranges::all_of(all, &Access::writes))
    return nullptr;

  Loops repeating = loopsDownTo(*scope, accesses);
  std::erase_if(repeating, [&](const Stmt *loop) {
    const auto moves = [&](const Polynomial &index) { return analysis::uses(index, loop->target); };
    return moves(window->first) || llvm::any_of(all[0]->rows(), moves);
  });
  const std::optional<analysis::Filling> filling =
      repeating.empty() ? std::nullopt : workArrays.filling(array, *scope);
  if (!filling || (!needsCopies && filling->condition != boolean(true)) ||
      !llvm::all_of(repeating, [&](const Stmt *loop) { return workArrays.copying(array, *loop); }))
    return nullptr;
  OrRefusal<Premises> proved = premisesOfCopying(nest, {array}, *filling, site, context);
  if (std::holds_alternative<Refusal>(proved))
    return nullptr;
  premises.add(std::get<Premises>(std::move(proved)));
  markCopied(*nest, {array}, *filling, site);

  const int width = all[0]->width();
  const Expr local = localArray(array.name() + "_own", all[0]->load->type, window->size / width);
  const auto placeOf = [&](Expr load) {
    return arrayOf(load) == array
               ? element(local, (byteOf(load) - window->first).dividedBy(width).toExpr(Type::I32))
               : Expr();
  };
  return share(
      withOwnCopies(*nest, accesses, {array}, {declare(local)}, *scope, repeating, placeOf));
}

} // namespace

Outcome contract(SiteIR site, Context &context) {
  return forEachNest(site, [&](NestPtr nest) -> NestOutcome {
    const auto *mapping = std::get_if<analysis::Mapping>(&context.analyses.mapping(nest, site));
    if (!mapping)
      return unchanged(nest);
    // The others' copies would be in memory.
    std::set<Array> arrays =
        mapping->solved ? context.analyses.accesses(nest).written : mapping->privatised;
    std::erase_if(arrays, [&](const Array &array) {
      return array.space == Space::Scratch ||
             (mapping->privatised.contains(array) &&
              analysis::localBytesOf(array, site, context.target) > 0);
    });
    if (arrays.empty())
      return unchanged(nest);
    const std::set<Array> privatised = mapping->privatised;
    const NestPtr original = nest;
    const bool wasDoubtful = site.isDoubtful;
    const std::map<Array, Layout> layouts = site.arrays;
    Premises premises;
    for (const Array &array : arrays)
      if (const NestPtr changed =
              contracted(array, privatised.contains(array), nest, premises, site, context))
        nest = changed;
    if (context.analyses.time({nest}, site) <= 2 * context.analyses.time({original}, site))
      return Proved(Nests{nest}, std::move(premises));
    site.isDoubtful = wasDoubtful;
    site.arrays = layouts;
    return unchanged(original);
  });
}

} // namespace looplift::transform
