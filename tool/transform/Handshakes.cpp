// Drops the flags by which the threads of a pipelined OpenMP loop wait for each other.
//   for (j...) { require (ready[j - 1]); u[j] = f(u[j - 1]); ready[j] = 1; ready[j - 1] = 0; }
// An inspector plays them through on a copy. No iteration may have to wait for a later one, and the
// flags must end as they began. The nest's own dependences then give all the order that it needs.
#include "analysis/Inspector.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;
using Kind = Stmt::Kind;

/// The inspector's copy is on the stack.
constexpr std::int64_t MostBytes = 1 << 16;

/// Whether the nest stores to the array, and only its Requires read it.
bool holdsFlags(const Array &array, const NestPtr &nest, const SiteIR &site, Context &context) {
  const std::vector<const Access *> all = context.analyses.accesses(nest).to(array);
  const auto object = site.objects.find(array.root);
  const std::optional<Type> type = site.arrays.at(array).cell;
  const auto isOfOtherNest = [&](const NestPtr &other) {
    return other != nest && !context.analyses.accesses(other).to(array).empty();
  };
  return array.tables.empty() && type && !isFloat(*type) && object != site.objects.end() &&
         object->second.bytes > 0 && object->second.bytes <= MostBytes &&
         !std::ranges::all_of(all, &Access::writes) &&
         llvm::all_of(all,
                      [](const Access *each) {
                        return each->stmt->kind == (each->writes ? Kind::Assign : Kind::Require);
                      }) &&
         llvm::none_of(site.nests(), isOfOtherNest);
}

/// Whether the site may read them by another name. Nothing checks that what is only read lies
/// apart.
bool mayHaveOtherName(const Array &flags, const std::set<Array> &allFlags, const SiteIR &site,
                      const Options &options) {
  const auto mayAlias = [&](Type type) {
    return !options.strictAliasing || sizeOf(type) == 1 ||
           (isInteger(type) && sizeOf(type) == sizeOf(*site.arrays.at(flags).cell));
  };
  const auto isOtherObject = [&](Expr root) {
    const auto object = site.objects.find(root);
    return root != flags.root && object != site.objects.end() && object->second.bytes > 0;
  };
  const auto isReadByNest = [&](const auto &entry) {
    const auto &[other, layout] = entry;
    return !allFlags.contains(other) && !layout.written && llvm::any_of(layout.loaded, mayAlias) &&
           !(other.tables.empty() && isOtherObject(other.root));
  };
  const auto isReadByHost = [&](const Definition &definition) {
    return anyOf(definition.value, [&](Expr part) {
      return part->op == Op::Load && mayAlias(part->type) &&
             (hasLoad(part[0]) || !anyOf(part[0], isOtherObject));
    });
  };
  return llvm::any_of(site.arrays, isReadByNest) || llvm::any_of(site.before, isReadByHost);
}

/// The nest on a copy of the flags, with a last check that they have not changed.
Nest onCopy(Nest nest, const Array &flags, Expr copy, std::int64_t length) {
  const int width = sizeOf(copy->type);
  replaceLoads(nest.body, [&](Expr cell) {
    return arrayOf(cell) == flags ? element(copy, byteOf(cell).dividedBy(width).toExpr(Type::I32))
                                  : Expr();
  });
  const auto forEachFlag = [&](auto make) {
    const Expr at = variable("flag", Type::I32);
    const Expr flag = load(copy->type, cell({flags, 0, {width, 1}}, {Polynomial::atom(at), 0}));
    return counted(at, zero(Type::I32), integer(Type::I32, length), {make(element(copy, at), flag)},
                   nest.where());
  };
  Body body{declare(copy, nest.where()),
            forEachFlag([](Expr own, Expr flag) { return assign(own, flag); })};
  append(body, nest.body);
  body.push_back(
      forEachFlag([](Expr own, Expr flag) { return require(binary(Op::Equal, own, flag)); }));
  nest.body = std::move(body);
  return nest;
}

std::optional<Premises> premisesFor(const Array &flags, const Nest &nest, const SiteIR &site) {
  const Type type = *site.arrays.at(flags).cell;
  const std::int64_t bytes = site.objects.at(flags.root).bytes;
  const Expr copy = localArray(flags.name() + "_played", type, bytes / sizeOf(type));
  const Nest played = onCopy(nest, flags, copy, bytes / sizeOf(type));
  const analysis::Accesses accesses(played.body);
  std::vector<analysis::Probe> probes;
  for (const analysis::Obligation &obligation : accesses.obligations)
    if (obligation.stmt->kind == Kind::Require && mentions(obligation.condition, copy))
      probes.push_back({.at = &obligation, .value = obligation.condition});
  SiteIR reading = site;
  reading.arrays.at(flags).written = false;
  OrRefusal<analysis::Inspection> planned = planInspector(played, accesses, probes, reading);
  auto *inspection = std::get_if<analysis::Inspection>(&planned);
  if (!inspection || !inspection->inspector || inspection->inspector->steering != std::set{flags})
    return std::nullopt;
  const Touch whole{
      .array = flags,
      .when = boolean(true),
      .certain = true,
      .shape = Touch::Bytes{{}, Interval::only(zero(Type::I64)).bytes(static_cast<int>(bytes))}};
  return Premises{.touches = {whole}, .inspectors = {std::move(*inspection->inspector)}};
}

Nest without(const Array &flags, Nest nest) {
  const auto isFlag = [&](Expr part) { return isCell(part) && arrayOf(part) == flags; };
  forEachBody(nest.body, [&](Body &list) {
    std::erase_if(list, [&](const Stmt &stmt) {
      return (isStore(stmt) && isFlag(stmt.target)) ||
             (stmt.kind == Kind::Require && anyOf(stmt.value, isFlag)) ||
             (stmt.kind == Kind::If && stmt.body.empty() && stmt.otherwise.empty());
    });
  });
  return nest;
}

} // namespace

Outcome dropHandshakes(SiteIR site, Context &context) {
  if (!site.work.team)
    return Proved(std::move(site));
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    std::set<Array> flags = context.analyses.accesses(nest).written;
    std::erase_if(flags,
                  [&](const Array &array) { return !holdsFlags(array, nest, site, context); });
    Premises premises;
    NestPtr rest = nest;
    for (const Array &array : flags) {
      std::optional<Premises> found = mayHaveOtherName(array, flags, site, context.options)
                                          ? std::nullopt
                                          : premisesFor(array, *rest, site);
      if (!found)
        continue;
      premises.add(std::move(*found));
      rest = share(without(array, *rest));
      site.arrays.at(array).written = false;
    }
    return Proved(Nests{rest}, std::move(premises));
  });
}

} // namespace looplift::transform
