// Gives each lane of a batch one loop of its own, and its cells of the batch's arrays as variables.
//   for (b...) { float x[W]; for (l...) x[l] = ...; for (s...) for (l...) x[l] += ...;
//                for (l...) out[b * W + l] = x[l]; }
//   for (b...) for (l...) { float x = ...; for (s...) x += ...; out[b * W + l] = x; }
// Each lane repeats what the batch does between its loops, as the threads of a warp do anyway.
#include "analysis/Ranges.h"
#include "analysis/Scalars.h"
#include "analysis/Work.h"
#include "normalize/Bounds.h"
#include "transform/Copies.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// How many times the nest's work all lanes together may do.
constexpr double MostRepetition = 4;

bool holdsLoop(const Stmt &stmt) { return hasLoop(stmt); }

bool acts(const Stmt &stmt) { return isStore(stmt) || stmt.kind == Kind::Reduce; }

/// The statements that each hold all the loops, outermost first. The last one's body is a batch.
Loops wayToBatch(const Body &body) {
  Loops way;
  for (const Body *list = &body; llvm::count_if(*list, holdsLoop) == 1; list = &way.back()->body)
    way.push_back(&*llvm::find_if(*list, holdsLoop));
  return way;
}

Loops loopsAmong(Loops statements) {
  std::erase_if(statements, [](const Stmt *stmt) { return !isLoop(*stmt); });
  return statements;
}

/// Its limit if it started at zero, or null.
Expr lanesOf(const Stmt &loop) {
  return loop.kind == Kind::For && loop.step == 1
             ? normalize::boundLess(loop.limit, polynomialOf(loop.value))
             : Expr();
}

/// A number that the limit never exceeds, if its text shows one.
std::optional<std::int64_t> ceilingOf(Expr limit) {
  if (limit->op == Op::Convert && limit->type == Type::I64 && isInteger(limit[0]->type))
    return ceilingOf(limit[0]);
  if (limit->op != Op::Min)
    return asInteger(limit) > 0 ? asInteger(limit) : std::nullopt;
  const std::optional<std::int64_t> first = ceilingOf(limit[0]);
  return first ? first : ceilingOf(limit[1]);
}

/// The constant that it stores into the array, if it does nothing else.
Expr fillingOf(const Stmt &stmt, Expr array) {
  if (stmt.kind == Kind::For && stmt.body.size() == 1)
    return fillingOf(stmt.body[0], array);
  return stmt.kind == Kind::Assign && storageSetBy(stmt) == array && stmt.value->op == Op::Constant
             ? stmt.value
             : Expr();
}

/// Removes the statements that first fill a local array with one constant, and gives that, or null.
/// The cells that they leave out have no value, so they may as well have that one.
Expr takeFilling(Body &body, Expr array) {
  Expr value;
  forEachBody(body, [&](Body &list) {
    auto stmt = llvm::find_if(
        list, [&](const Stmt &each) { return each.kind == Kind::Declare && each.target == array; });
    for (stmt += stmt == list.end() ? 0 : 1; stmt != list.end();) {
      if (const Expr filled = fillingOf(*stmt, array); filled && (!value || filled == value)) {
        value = filled;
        stmt = list.erase(stmt);
      } else if (const Effects effects = effectsOf(*stmt++);
                 effects.read.contains(array) || effects.assigned.contains(array)) {
        break;
      }
    }
  });
  return value;
}

/// What one lane has of an array whose indices are all `step * lane + rest`.
class Share {
public:
  /// `length` is that of the array, or 0 if it is not known.
  static std::optional<Share> of(const Array &array, std::int64_t length, const Body &body,
                                 Expr lane) {
    std::vector<Expr> cells;
    forEachCell(body, [&](Expr cell) {
      if (arrayOf(cell) == array)
        cells.push_back(cell);
    });
    Share share(lane, cells[0]->type,
                byteOf(cells[0]).coefficient({lane}) / sizeOf(cells[0]->type));
    bool isScattered = false;
    for (const Expr cell : cells) {
      if (share.step <= 0 || analysis::uses(share.restOf(cell), lane))
        return std::nullopt;
      share.stride = std::gcd(share.stride, share.restOf(cell).content());
      isScattered = isScattered || !share.restOf(cell).asConstant();
    }
    if (isScattered && length == 0)
      return std::nullopt;
    const std::int64_t count =
        share.stride > share.step ? (length + share.stride - 1) / share.stride : share.step;
    if (isScattered)
      share.local = localArray(array.name(), share.type, count);
    else
      for (const Expr cell : cells)
        if (Expr &own = share.variables[*share.restOf(cell).asConstant()]; !own)
          own = variable(array.name(), share.type);
    return share;
  }

  /// How many lanes a row of the array has room for, if its lanes come last.
  [[nodiscard]] std::optional<std::int64_t> room() const {
    return stride > step ? std::optional(stride / step) : std::nullopt;
  }

  /// What must hold of a cell, if its lanes come first.
  [[nodiscard]] Expr fits(Expr cell) const {
    const Expr rest = restOf(cell).toExpr();
    return !local || room() ? boolean(true)
                            : binary(Op::And, binary(Op::GreaterEqual, rest, constant(0)),
                                     binary(Op::Less, rest, constant(step)));
  }

  /// Then room() and fits() keep the lanes apart.
  [[nodiscard]] bool isArray() const { return static_cast<bool>(local); }

  [[nodiscard]] std::int64_t bytes() const {
    return sizeOf(type) * (local ? local->integer : std::ssize(variables));
  }

  [[nodiscard]] Expr placeOf(Expr cell) const {
    const Polynomial rest = restOf(cell);
    return local ? element(local, rest.dividedBy(room() ? stride : 1).toExpr())
                 : variables.at(*rest.asConstant());
  }

  /// With that value in all its cells, unless it is null.
  [[nodiscard]] Body declarations(Expr value, const Location &where) const {
    Body body;
    for (const auto &[rest, own] : variables)
      append(body, value ? Body{declare(own, where), assign(own, value, where)}
                         : Body{declare(own, where)});
    if (local)
      body.push_back(declare(local, where));
    if (const Expr at = variable("", Type::I64); local && value)
      body.push_back(counted(at, constant(0), constant(local->integer),
                             {assign(element(local, at), value, where)}, where));
    return body;
  }

private:
  Share(Expr lane, Type type, std::int64_t step) : lane(lane), type(type), step(step) {}

  [[nodiscard]] Polynomial restOf(Expr cell) const {
    return byteOf(cell).dividedBy(sizeOf(type)) - (Polynomial::atom(lane) * step);
  }

  Expr lane;
  Type type;
  std::int64_t step;
  /// What all the rests are multiples of.
  std::int64_t stride = 0;
  /// One or the other.
  Expr local;
  std::map<std::int64_t, Expr> variables;
};

/// Joins the loops of a batch that are as long as one of them.
class Joiner {
public:
  Joiner(const NestPtr &original, const Stmt &model, SiteIR &site, Context &context)
      : original(original), site(site), context(context), nest(*original),
        lanes(counted(variable(model.target->name, model.target->type), zero(model.target->type),
                      lanesOf(model), {}, model.where)) {
    lanes.endLine = model.endLine;
  }

  /// Null if the lanes depend on each other, or the nest would gain nothing.
  NestPtr run(Premises &into) {
    if (!findLoops() || !findArrays() || !areLanesApart() || !join() || !proveIndependent())
      return nullptr;
    NestPtr result = withShares();
    if (!result || !isBetter(result))
      return nullptr;
    into.add(std::move(premises));
    markCopied(nest, workArrays, filling, site);
    return result;
  }

private:
  [[nodiscard]] bool isLaneLoop(const Stmt &stmt) const {
    return stmt.kind == Kind::For && counters.contains(stmt.target);
  }

  /// Of `nest`, as it is now.
  Body &batch() {
    Body *list = &nest.body;
    for (std::size_t level = 0; level < depth; ++level)
      list = &llvm::find_if(*list, holdsLoop)->body;
    return *list;
  }

  static const Stmt &loopWith(Expr counter, const Nest &within) {
    const Stmt *found = nullptr;
    forEachStmt(within.body, [&](const Stmt &stmt) {
      found = stmt.kind == Kind::For && stmt.target == counter ? &stmt : found;
    });
    return *found;
  }

  /// Visits the statements outside the loops over lanes, and those loops, each with whether a
  /// serial loop is round it.
  void visitBatch(const Body &body, llvm::function_ref<void(const Stmt &, bool)> visit,
                  bool isRepeated = false) const {
    for (const Stmt &stmt : body) {
      visit(stmt, isRepeated);
      if (!isLaneLoop(stmt))
        for (const Body *part : {&stmt.body, &stmt.otherwise})
          visitBatch(*part, visit, isRepeated || isLoop(stmt));
    }
  }

  bool findLoops() {
    const auto isAsLong = [&](const Stmt &stmt) {
      const Expr limit = lanesOf(stmt);
      return limit && polynomialOf(limit) == polynomialOf(lanes.limit);
    };
    forEachStmt(batch(), [&](const Stmt &loop) {
      bool isInnermost = isAsLong(loop) && !hasLoad(loop.value);
      if (isInnermost)
        forEachStmt(loop.body, [&](const Stmt &stmt) { isInnermost &= !isAsLong(stmt); });
      if (!isInnermost || mentionsAny(loop.value, effectsOf(loop).assigned))
        return;
      counters.insert(loop.target);
      if (loop.where.file == lanes.where.file && loop.where.line < lanes.where.line)
        lanes.where = loop.where;
    });
    return counters.size() > 1 && !hasLoad(lanes.limit) &&
           !mentionsAny(lanes.limit, effectsOf(batch()).assigned) &&
           ceilingOf(lanes.limit).value_or(INT64_MAX) > context.target.mostMembers;
  }

  /// Those that keep a value for each lane. Local ones get cells, for the analyses.
  bool findArrays() {
    ExprSet declared;
    ExprSet filled;
    bool repeatsLanes = false;
    visitBatch(batch(), [&](const Stmt &stmt, bool isRepeated) {
      if (stmt.kind == Kind::Declare)
        declared.insert(stmt.target);
      if (!isLaneLoop(stmt))
        return;
      repeatsLanes = repeatsLanes || isRepeated;
      forEachStmt(stmt, [&](const Stmt &inner) {
        if (inner.kind == Kind::Assign && inner.target->op == Op::Element &&
            mentions(inner.target, stmt.target) && declared.contains(inner.target[0]))
          filled.insert(inner.target[0]);
      });
    });
    // Other passes give a work array's loops threads one after the other.
    if (filled.empty() && !repeatsLanes)
      return false;
    findWorkArrays();
    for (const Expr local : filled) {
      const Array array{variable(local->name, Type::Pointer), {}, Space::Scratch};
      locals[array] = {local, takeFilling(batch(), local)};
      nest = withCells(std::move(nest), local, array);
    }
    return !locals.empty() || !workArrays.empty();
  }

  void findWorkArrays() {
    const analysis::WorkArrays &known = context.analyses.workArrays(original);
    const Loops outer = loopsAmong(wayToBatch(original->body));
    for (const Array &array : known.of(*outer.back()))
      if (array.tables.empty() &&
          llvm::all_of(outer, [&](const Stmt *loop) { return known.copying(array, *loop); }))
        workArrays.insert(array);
  }

  /// As far as scalars and the order of results go.
  bool areLanesApart() {
    const analysis::Scalars scalars(nest.body);
    bool apart = true;
    int ordered = 0;
    visitBatch(batch(), [&](const Stmt &stmt, bool isRepeated) {
      apart = apart && (isLaneLoop(stmt) ? !scalars.obstacleIn(stmt) : !acts(stmt));
      if (isLaneLoop(stmt) && reducesInOrder(stmt.body))
        ordered += isRepeated ? 2 : 1;
      batchRequires = batchRequires || stmt.kind == Kind::Require;
    });
    return apart && ordered <= 1;
  }

  bool join() {
    lanes.body = expanded(batch(), [&](const Stmt &, Stmt stmt) {
      if (!isLaneLoop(stmt))
        return Body{std::move(stmt)};
      const Expr own = binary(Op::Add, stmt.value, convert(stmt.target->type, lanes.target));
      substitute(stmt.body, {{stmt.target, own}});
      return std::move(stmt.body);
    });
    batch() = {lanes};
    for (const auto &[array, local] : locals)
      if (!addShare(array, local.array->integer))
        return false;
    std::erase_if(workArrays, [&](const Array &array) {
      const auto object = site.objects.find(array.root);
      const int unit = sizeOf(site.arrays.at(array).cell.value_or(Type::U8));
      return !addShare(array, object == site.objects.end() ? 0 : object->second.bytes / unit);
    });
    lanes.body = expanded(lanes.body, [&](const Stmt &, Stmt stmt) {
      return boundsFormerArray(stmt) ? Body() : Body{std::move(stmt)};
    });
    Body joined;
    // With no lane, nothing would make the batch's checks.
    if (batchRequires && !asInteger(lanes.limit))
      joined.push_back(require(withinLimit(lanes, lanes.value), lanes.where));
    if (!limitLanes())
      return false;
    joined.push_back(lanes);
    batch() = std::move(joined);
    return !shares.empty();
  }

  /// Whether it requires a run-time length to fit a local array that has become variables.
  [[nodiscard]] bool boundsFormerArray(const Stmt &stmt) const {
    return stmt.kind == Kind::Require && llvm::any_of(locals, [&](const auto &local) {
             return local.second.array == stmt.target && !shares.at(local.first).isArray();
           });
  }

  bool addShare(const Array &array, std::int64_t length) {
    const std::optional<Share> share = Share::of(array, length, nest.body, lanes.target);
    if (!share || (array.space == Space::Mirror && share->bytes() > context.target.localBytes))
      return false;
    shares.emplace(array, *share);
    return true;
  }

  /// Makes it plain that they fit into the rows of their arrays, and that there are few.
  bool limitLanes() {
    std::int64_t room = INT32_MAX;
    for (const auto &[array, share] : shares)
      room = std::min(room, share.room().value_or(room));
    const std::optional<std::int64_t> ceiling = ceilingOf(lanes.limit);
    if (ceiling ? *ceiling > room : context.analyses.accesses(original).varies(lanes.limit))
      return false;
    const Expr most = integer(lanes.limit->type, ceiling.value_or(room));
    if (!ceiling && room < INT32_MAX)
      requireIfRun(binary(Op::LessEqual, lanes.limit, most));
    if ((ceiling || room < INT32_MAX) && !llvm::is_contained(lanes.limit->operands, most))
      lanes.limit = binary(Op::Min, lanes.limit, most);
    return true;
  }

  void requireIfRun(Expr condition) {
    premises.require(binary(Op::Or, unary(Op::Not, nest.guard), condition), Check::Risk::Unbounded);
  }

  bool proveIndependent() {
    const NestPtr joined = share(nest);
    const Stmt &loop = loopWith(lanes.target, *joined);
    std::set<Array> apart;
    for (const auto &[array, share] : shares)
      if (share.isArray())
        apart.insert(array);
    if (analysis::Scalars(joined->body).obstacleIn(loop) ||
        context.analyses.dependences(joined).across(loop, apart).condition != boolean(true) ||
        !take(premisesOfReordering(joined, {&loop}, boolean(true), site, context)))
      return false;
    const analysis::Accesses &accesses = context.analyses.accesses(joined);
    const analysis::VariableRanges none;
    for (const auto &[array, share] : shares)
      for (const analysis::Access *access : accesses.to(array))
        if (const Expr fits = share.fits(access->load); fits != boolean(true)) {
          const analysis::Ranges ranges(accesses, access->context, none);
          const Expr proof = ranges.always(fits);
          if (!proof)
            return false;
          requireIfRun(binary(Op::Or, unary(Op::Not, ranges.mayOccur()), proof));
        }
    return true;
  }

  bool take(OrRefusal<Premises> proved) {
    auto *more = std::get_if<Premises>(&proved);
    if (more)
      premises.add(std::move(*more));
    return more != nullptr;
  }

  NestPtr withShares() {
    const auto placeIn = [&](const auto &arrays) {
      return [&](Expr cell) {
        return arrays.contains(arrayOf(cell)) ? shares.at(arrayOf(cell)).placeOf(cell) : Expr();
      };
    };
    replaceLoads(nest.body, placeIn(locals));
    nest.body = expanded(nest.body, [&](const Stmt &, Stmt stmt) {
      for (const auto &[array, local] : locals)
        if (stmt.kind == Kind::Declare && stmt.target == local.array)
          return shares.at(array).declarations(local.filling, stmt.where);
      return Body{std::move(stmt)};
    });
    nest.remarks.emplace_back("one thread for each lane of a batch");
    NestPtr joined = share(nest);
    if (workArrays.empty())
      return joined;
    for (const Stmt *loop : loopsAmong(wayToBatch(original->body)))
      filling.add(*context.analyses.workArrays(original).copying(workArrays, *loop));
    if (!take(premisesOfCopying(joined, workArrays, filling, site, context)))
      return nullptr;
    Body declarations;
    for (const Array &array : workArrays)
      append(declarations, shares.at(array).declarations({}, lanes.where));
    const analysis::Accesses &accesses = context.analyses.accesses(joined);
    const Stmt &loop = loopWith(lanes.target, *joined);
    return share(withOwnCopies(*joined, accesses, workArrays, declarations, loop,
                               accesses.loops.at(&loop).context.loops, placeIn(workArrays)));
  }

  bool isBetter(const NestPtr &result) {
    const auto *before = std::get_if<analysis::Mapping>(&context.analyses.mapping(original, site));
    const auto *now = std::get_if<analysis::Mapping>(&context.analyses.mapping(result, site));
    return now && !now->solved && now->privatised.empty() &&
           llvm::is_contained(now->loops, &loopWith(lanes.target, *result)) &&
           (!before ||
            analysis::guessIterations(now->loops) >= analysis::guessIterations(before->loops)) &&
           analysis::guessOperations(result->body) <=
               MostRepetition * analysis::guessOperations(original->body);
  }

  struct Local {
    Expr array;
    /// What all its cells start with, or null.
    Expr filling;
  };

  const NestPtr &original;
  SiteIR &site;
  Context &context;
  Nest nest;
  std::size_t depth = wayToBatch(nest.body).size();
  /// The joined loop, and the counters of those that it replaces.
  Stmt lanes;
  ExprSet counters;
  bool batchRequires = false;
  std::map<Array, Local> locals;
  /// Of the program's memory.
  std::set<Array> workArrays;
  analysis::Filling filling;
  std::map<Array, Share> shares;
  Premises premises;
};

} // namespace

Outcome joinLanes(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    const Loops way = wayToBatch(nest->body);
    const Loops outer = loopsAmong(way);
    if (outer.empty() || !hasLoop(way.back()->body) ||
        llvm::any_of(outer, [](const Stmt *loop) { return loop->kind != Kind::For; }))
      return unchanged(nest);
    // The lanes are among the loops round the last thing that the batch does.
    Loops models;
    const Stmt *last = nullptr;
    forEachStmt(way.back()->body, [&](const Stmt &stmt) { last = acts(stmt) ? &stmt : last; });
    forEachStmt(way.back()->body, [&](const Stmt &loop) {
      if (lanesOf(loop))
        forEachStmt(loop, [&](const Stmt &stmt) {
          if (&stmt == last)
            models.push_back(&loop);
        });
    });
    Premises premises;
    for (const Stmt *model : llvm::reverse(models))
      if (NestPtr joined = Joiner(nest, *model, site, context).run(premises))
        return Proved(Nests{std::move(joined)}, std::move(premises));
    return unchanged(nest);
  });
}

} // namespace looplift::transform
