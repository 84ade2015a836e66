// Gives each thread its own copy of an array that every iteration fills before it reads it.
//   for (i...) { for (k...) flux[k] = ...; for (k...) u[i][k] += flux[k]; }
// A small one becomes a local array, and any other a row of scratch memory. The last iteration also
// writes the program's array, if anything reads that afterwards. Data may choose which cell of
// a small array is read, if all of it has been filled.
#include "analysis/Privatisable.h"
#include "transform/Copies.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::transform {
namespace {

using namespace ir;

/// Where the loops' iteration keeps one array.
class Copy {
public:
  Copy(const Array &array, Type type, std::int64_t localBytes, const Loops &loops)
      : loops(&loops),
        local(localBytes ? localArray(array.name() + "_own", type, localBytes / sizeOf(type))
                         : Expr()),
        scratch(localBytes ? Array() : copiesOf(array, loops)) {}

  [[nodiscard]] Expr placeOf(Expr original) const {
    return local ? element(local, byteOf(original).dividedBy(sizeOf(local->type)).toExpr(Type::I32))
                 : cellInCopy(original, scratch, *loops);
  }

  [[nodiscard]] Body declaration() const { return local ? Body{declare(local)} : Body(); }

private:
  const Loops *loops;
  Expr local;
  Array scratch;
};

bool isChosenByData(const analysis::Access &access, const analysis::Accesses &accesses) {
  return !accesses.isPure(access.byte) || llvm::any_of(access.context.loops, [&](const Stmt *loop) {
    return analysis::uses(access.byte, loop->target) && !accesses.isPure(tripBound(*loop));
  });
}

/// Whether it goes over several rows by the subscript within one.
bool runsThroughRows(const analysis::Access &access) {
  const std::vector<Polynomial> &strides = bufferOf(access.load).strides;
  const std::optional<std::int64_t> row = strides[0].asConstant();
  return strides.size() > 2 && row && access.subscripts[0].isZero() &&
         llvm::any_of(access.context.loops, [&](const Stmt *loop) {
           return access.byte.coefficient({loop->target}) *
                      asInteger(tripCount(*loop)).value_or(0) >
                  *row;
         });
}

/// For the analyses: the nest with a loop over all of a small array in place of each load from it
/// whose cell data choose. Such an array has one subscript there, and so has one that is filled row
/// by row and read as a list. Null if there is neither.
NestPtr withWholeArraysRead(const NestPtr &nest, const SiteIR &site, Context &context) {
  const analysis::Accesses &accesses = context.analyses.accesses(nest);
  std::map<const Stmt *, std::set<Array>> readers;
  std::set<Array> arrays;
  ExprSet chosen;
  for (const analysis::Access &access : accesses.all) {
    if (access.writes || !accesses.written.contains(access.array()) ||
        analysis::localBytesOf(access.array(), site, context.target) == 0 ||
        !site.arrays.at(access.array()).cell)
      continue;
    if (isChosenByData(access, accesses)) {
      readers[access.stmt].insert(access.array());
      chosen.insert(access.load);
    }
    if (chosen.contains(access.load) || runsThroughRows(access))
      arrays.insert(access.array());
  }
  if (arrays.empty())
    return nullptr;
  const auto cellAt = [&](const Array &array, const Polynomial &index) {
    const Type type = *site.arrays.at(array).cell;
    return load(type, cell({array, 0, {sizeOf(type), 1}}, {index, 0}));
  };
  Nest whole = *nest;
  whole.body = expanded(nest->body, [&](const Stmt &original, Stmt stmt) {
    Body result;
    for (const Array &array : readers[&original]) {
      const Expr counter = variable("", Type::I64);
      const Expr each = cellAt(array, Polynomial::atom(counter));
      const Expr cells =
          constant(analysis::localBytesOf(array, site, context.target) / sizeOf(each->type));
      result.push_back(
          counted(counter, constant(0), cells, {assign(variable("", each->type), each)}));
    }
    if (!result.empty())
      rewriteOperands(stmt, [&](Expr operand) {
        return rewrite(operand, [&](Expr part) {
          return chosen.contains(part) ? cellAt(arrayOf(part), 0) : Expr();
        });
      });
    result.push_back(std::move(stmt));
    return result;
  });
  replaceLoads(whole.body, [&](Expr old) {
    return arrays.contains(arrayOf(old))
               ? cellAt(arrayOf(old), byteOf(old).dividedBy(sizeOf(old->type)))
               : Expr();
  });
  return share(std::move(whole));
}

/// For the analyses: the nest as if no iteration of its outermost loop skipped all its work. An
/// iteration that does fills nothing, so that suits only arrays that nothing reads afterwards. Null
/// if there are no such iterations, or the copies would be of other arrays.
NestPtr withoutSkipping(const NestPtr &nest, const SiteIR &site, Context &context) {
  const auto isDead = [&](const Array &array) { return nest->isDeadAfter(array); };
  if (nest->body.size() != 1 || nest->body[0].kind != Stmt::Kind::For ||
      nest->body[0].body.size() != 1 ||
      llvm::none_of(context.analyses.accesses(nest).written, isDead))
    return nullptr;
  const Stmt &test = nest->body[0].body[0];
  if (test.kind != Stmt::Kind::If || !test.otherwise.empty())
    return nullptr;
  Nest opened = *nest;
  opened.body[0].body = {assign(variable("", Type::Bool), test.value, test.where)};
  append(opened.body[0].body, test.body);
  NestPtr made = share(std::move(opened));
  const auto *mapping = std::get_if<analysis::Mapping>(&context.analyses.mapping(made, site));
  return mapping && llvm::all_of(mapping->privatised, isDead) ? made : nullptr;
}

/// The nest's own, unless that of a form which is easier to analyse is better.
std::optional<analysis::Mapping> mappingOf(const NestPtr &nest, const SiteIR &site,
                                           Context &context) {
  const NestPtr whole = withWholeArraysRead(nest, site, context);
  NestPtr best = nest;
  for (const NestPtr &other : {whole, withoutSkipping(whole ? whole : nest, site, context)})
    if (other && context.analyses.time({other}, site) < context.analyses.time({best}, site))
      best = other;
  const auto *found = std::get_if<analysis::Mapping>(&context.analyses.mapping(best, site));
  if (!found)
    return std::nullopt;
  analysis::Mapping mapping = *found;
  for (const Stmt *own : llvm::make_first_range(context.analyses.accesses(nest).loops)) {
    for (const Stmt *&loop : mapping.loops)
      loop = loop->target == own->target ? own : loop;
    if (mapping.solved && mapping.solved->target == own->target)
      mapping.solved = own;
  }
  return mapping;
}

} // namespace

Outcome privatise(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    const std::optional<analysis::Mapping> mapping = mappingOf(nest, site, context);
    if (!mapping || mapping->privatised.empty())
      return unchanged(nest);
    OrRefusal<Premises> premises =
        premisesOfCopying(nest, mapping->privatised, mapping->filling, site, context);
    if (auto *refusal = std::get_if<Refusal>(&premises))
      return std::move(*refusal);
    const analysis::Accesses &accesses = context.analyses.accesses(nest);
    const Loops loops = mapping->allLoops();
    std::map<Array, Copy> copies;
    for (const Array &array : mapping->privatised)
      copies.try_emplace(array, array, accesses.to(array)[0]->load->type,
                         analysis::localBytesOf(array, site, context.target), loops);
    markCopied(*nest, mapping->privatised, mapping->filling, site);
    Body declarations;
    for (const auto &[array, copy] : copies)
      append(declarations, copy.declaration());
    const auto placeOf = [&](Expr load) {
      const auto copy = copies.find(arrayOf(load));
      return copy == copies.end() ? Expr() : copy->second.placeOf(load);
    };
    // Serial loops round the threads' must be at their last iteration too.
    return Proved(
        Nests{share(withOwnCopies(*nest, accesses, mapping->privatised, declarations, *loops.back(),
                                  loopsDownTo(*loops.back(), accesses), placeOf))},
        std::get<Premises>(std::move(premises)));
  });
}

} // namespace looplift::transform
