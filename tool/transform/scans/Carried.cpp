#include "transform/scans/Carried.h"

#include "analysis/Overlap.h"
#include "analysis/Reductions.h"
#include "ir/Address.h"
#include "ir/Liveness.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::transform::scans {
namespace {

using namespace ir;
using analysis::Access;
using Kind = Stmt::Kind;

/// Not those that go with an extremum.
void takeLastValues(Body &list, Expr scalar, ExprSet &results) {
  std::erase_if(list, [&](const Stmt &stmt) {
    const bool takes = stmt.kind == Kind::Reduce && stmt.reduction.kind == Reduction::Kind::Last &&
                       stmt.value == scalar;
    if (takes)
      results.insert(stmt.target);
    return takes;
  });
  for (Stmt &stmt : list)
    if (stmt.kind != Kind::Reduce) {
      takeLastValues(stmt.body, scalar, results);
      takeLastValues(stmt.otherwise, scalar, results);
    }
}

bool areOneCell(Expr a, Expr b) {
  return a->type == b->type && bufferOf(a) == bufferOf(b) && subscriptsOf(a) == subscriptsOf(b);
}

bool hasCellOf(const Stmt &stmt, const Array &array) {
  bool found = false;
  forEachCell({stmt}, [&](Expr cell) { found = found || arrayOf(cell) == array; });
  return found;
}

/// Null if that lies in a loop.
Body *listWith(Body &list, const Stmt *wanted) {
  for (Stmt &stmt : list) {
    if (&stmt == wanted)
      return &list;
    if (stmt.kind == Kind::If || stmt.kind == Kind::Block)
      for (Body *arm : {&stmt.body, &stmt.otherwise})
        if (Body *found = listWith(*arm, wanted))
          return found;
  }
  return nullptr;
}

/// The cell that the first iteration means by this one.
Expr inFirstIteration(Expr original, const Band &band) {
  ExprMap firsts;
  for (const Stmt *loop : band.loops)
    firsts[loop->target] = loop->value;
  std::vector<Polynomial> subscripts = subscriptsOf(original);
  for (Polynomial &subscript : subscripts)
    subscript = polynomialOf(substitute(subscript.toExpr(), firsts));
  return load(original->type, cell(bufferOf(original), subscripts));
}

Expr byItsByte(Expr original) {
  const Buffer &buffer = bufferOf(original);
  std::vector<Polynomial> subscripts = subscriptsOf(original);
  subscripts.resize(buffer.rows);
  subscripts.push_back(byteOf(original));
  return load(original->type,
              cell({buffer.array, buffer.rows, {1}}, subscripts, provenanceOf(original)));
}

/// For an array whose cells are known to differ in their bytes, so that no launch need check that
/// its subscripts stay within their rows.
void flatten(Body &body, const Array &array) {
  replaceLoads(body, [&](Expr load) { return arrayOf(load) == array ? byItsByte(load) : Expr(); });
}

} // namespace

bool readsNeighbour(const Access &read, const Access &write, const analysis::Variance &variance,
                    const Band &band) {
  if (read.writes || !write.writes || read.array() != write.array() ||
      read.load->type != write.load->type || !std::ranges::equal(read.rows(), write.rows()))
    return false;
  const std::int64_t stride = (write.byte - read.byte).asConstant().value_or(0);
  return std::abs(stride) >= write.width() && !variance.varies(write.byte - (band.rank * stride)) &&
         llvm::none_of(write.rows(), [&](const Polynomial &row) { return variance.varies(row); });
}

std::optional<Carried> carryScalar(Nest &nest, Expr scalar, const Band &band) {
  const auto entry = nest.initial.find(scalar);
  if (scalar->op != Op::Variable || entry == nest.initial.end())
    return std::nullopt;
  Body &iteration = band.iterationIn(nest.body);
  ExprSet results;
  takeLastValues(iteration, scalar, results);
  for (const Expr result : results)
    iteration.push_back(reduce(result, {}, scalar, nest.where()));
  return Carried{scalar, entry->second};
}

std::optional<Carried> carryNeighbour(Nest &nest, const Array &array, const Band &band) {
  const analysis::Accesses accesses(nest.body);
  std::vector<const Access *> all = accesses.to(array);
  const Access &write = **llvm::find_if(all, [](const Access *access) { return access->writes; });
  std::erase_if(all, [&](const Access *access) {
    return !access->writes && analysis::areOtherMembers(access->load, write.load);
  });
  const Expr own = write.load;
  const auto other =
      llvm::find_if(all, [&](const Access *access) { return !areOneCell(access->load, own); });
  if (other == all.end())
    return std::nullopt;
  const Access &previous = **other;
  const auto suits = [&](const Access *access) {
    return !access->reduces() && (areOneCell(access->load, own) ||
                                  (!access->writes && areOneCell(access->load, previous.load)));
  };
  if (!readsNeighbour(previous, write, accesses, band) || !llvm::all_of(all, suits))
    return std::nullopt;

  const Expr handed = variable(array.name() + "_previous", own->type);
  const Expr next = variable(array.name() + "_next", own->type);
  Body iteration = expanded(band.iterationIn(nest.body), [&](const Stmt &, Stmt stmt) {
    const auto storing = [&](Expr value) {
      return Body{assign(next, value, stmt.where), assign(own, next, stmt.where)};
    };
    const auto onlyStores = [&](const Body &arm) {
      return arm.size() == 2 && arm[0].target == next;
    };
    if (stmt.kind == Kind::If && onlyStores(stmt.body) && onlyStores(stmt.otherwise))
      return storing(select(stmt.value, stmt.body[0].value, stmt.otherwise[0].value));
    return isStore(stmt) && arrayOf(stmt.target) == array ? storing(stmt.value) : Body{stmt};
  });
  replaceLoads(iteration,
               [&](Expr load) { return areOneCell(load, previous.load) ? handed : Expr(); });
  iteration.push_back(assign(handed, next, nest.where()));
  // An iteration that stores nothing hands on what its cell holds, which must then exist.
  if (Liveness(iteration, {handed}).atStart().contains(next)) {
    if (llvm::none_of(all, [&](const Access *access) {
          return areOneCell(access->load, own) && access->context.exact &&
                 access->context.conditions.empty() &&
                 access->context.loops.size() == band.loops.size();
        }))
      return std::nullopt;
    iteration.insert(iteration.begin(), assign(next, own, nest.where()));
  }
  Carried carried{handed, inFirstIteration(previous.load, band), array};
  if (band.loops.size() > 1) {
    carried.entry = byItsByte(carried.entry);
    flatten(iteration, array);
  }
  band.iterationIn(nest.body) = std::move(iteration);
  return carried;
}

std::optional<Carried> carryWithinClasses(Nest &nest, const Array &array, const Band &band) {
  const analysis::Accesses accesses(nest.body);
  std::vector<const Access *> all = accesses.to(array);
  const Expr own = (*llvm::find_if(all, [](const Access *access) { return access->writes; }))->load;
  std::erase_if(all, [&](const Access *access) {
    return !access->writes && analysis::areOtherMembers(access->load, own);
  });
  const Access &first = *all[0];
  Body &iteration = band.iterationIn(nest.body);
  Body *scope = listWith(iteration, first.stmt);
  const auto suits = [&](const Access *access) {
    return !access->reduces() && areOneCell(access->load, own);
  };
  const bool isChosen = !accesses.varies(first.byte) || first.byte.hasAtom([&](Expr atom) {
    return accesses.varies(atom) && !accesses.isCounter(atom);
  });
  if (!scope || !isChosen || !array.tables.empty() || !isInteger(own->type) || first.writes ||
      !first.guards.empty() || first.byte.content() % first.width() != 0 ||
      !llvm::all_of(all, suits) || analysis::isOnlyAddedTo(accesses, array))
    return std::nullopt;
  const auto begin = scope->begin() + (first.stmt - scope->data());
  auto end = scope->end();
  while (!hasCellOf(*(end - 1), array))
    --end;
  std::set<const Stmt *> within;
  for (const Stmt &stmt : std::span(begin, end))
    forEachStmt(stmt, [&](const Stmt &inner) { within.insert(&inner); });
  Body part(begin, end);
  const Effects effects = effectsOf(part);
  if (!effects.left.empty() || mentionsAny(own, effects.assigned) ||
      Stores(part, effects.assigned).reach(own[0]) ||
      !llvm::all_of(all, [&](const Access *access) { return within.contains(access->stmt); }))
    return std::nullopt;

  const Location where = first.stmt->where;
  Carried carried{variable(array.name() + "_count", own->type),
                  variable(array.name() + "_first", own->type), array,
                  Carried::Classes{variable(array.name() + "_key", Type::I64),
                                   variable("is_last", Type::Bool)}};
  replaceLoads(part, [&](Expr load) { return areOneCell(load, own) ? carried.variable : Expr(); });
  part.insert(part.begin(), {assign(carried.classes->key, first.byte.toExpr(), where),
                             assign(carried.entry, first.load, where)});
  part.push_back(
      branch(carried.classes->isLast, {assign(own, carried.variable, where)}, {}, where));
  scope->insert(scope->erase(begin, end), part.begin(), part.end());
  iteration.insert(iteration.begin(), assign(carried.classes->key, constant(INT64_MAX), where));
  if (bufferOf(own).rank() > 2)
    flatten(iteration, array);
  return carried;
}

} // namespace looplift::transform::scans
