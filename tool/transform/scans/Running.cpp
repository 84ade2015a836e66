#include "transform/scans/Running.h"

#include "analysis/Reductions.h"

#include <llvm/ADT/STLExtras.h>

#include <limits>

namespace looplift::transform::scans {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

bool assignsVariable(const Stmt &stmt) {
  return stmt.kind == Kind::Assign && stmt.target->op == Op::Variable;
}

/// `if (x > m) { m = x; rest; }` as `t = x; if (t > m) { rest; } m = t > m ? t : m;`
Body withExtremumApart(Stmt choice, Expr held) {
  const auto taking = llvm::find_if(
      choice.body, [&](const Stmt &stmt) { return assignsVariable(stmt) && stmt.target == held; });
  if (choice.kind != Kind::If || taking == choice.body.end() ||
      analysis::asReduces(branch(choice.value, {*taking}), held).empty())
    return {std::move(choice)};
  const Expr value = taking->value;
  const Effects before = effectsOf(Body(choice.body.begin(), taking));
  const bool isReadAfter = effectsOf(Body(taking + 1, choice.body.end())).read.contains(held);
  Stmt rest = choice;
  rest.body.erase(rest.body.begin() + (taking - choice.body.begin()));
  const Effects others = effectsOf(rest);
  if (isReadAfter || others.assigned.contains(held) || !others.left.empty() ||
      mentionsAny(value, before.assigned) || (hasLoad(value) && !before.stored.empty()))
    return {std::move(choice)};
  const Expr candidate = variable("candidate", held->type);
  rest.value = substitute(rest.value, {{value, candidate}});
  return {assign(candidate, value, choice.where), rest,
          assign(held, select(rest.value, candidate, held), choice.where)};
}

/// `if (keep && n < room) out[n++] = x;` as `if (keep) { require (n < room); out[n++] = x; }`
Body withRoomAssumed(Stmt choice, Expr counter, const analysis::Variance &variance) {
  if (choice.kind != Kind::If || !isInteger(counter->type) || !mentions(choice.value, counter))
    return {std::move(choice)};
  if (effectsOf(choice.otherwise).assigned.contains(counter)) {
    if (effectsOf(choice.body).assigned.contains(counter))
      return {std::move(choice)};
    choice.value = unary(Op::Not, choice.value);
    std::swap(choice.body, choice.otherwise);
  }
  const auto isFixed = [&](Expr side) { return !variance.varies(side); };
  const auto isRoom = [&](Expr test) {
    if (!isComparison(test->op) || test->op == Op::Equal || isFixed(test[0]) == isFixed(test[1]))
      return false;
    const bool isMirrored = isFixed(test[0]);
    const Polynomial used = polynomialOf(test[isMirrored ? 1 : 0]) - Polynomial::atom(counter);
    return used.asConstant() && (isMirrored ? mirrored(test->op) : test->op) <= Op::LessEqual;
  };
  const auto counts = [&](const Stmt &stmt) {
    return stmt.target == counter && stmt.kind == Kind::Assign && stmt.value->op == Op::Add;
  };
  const std::vector<Expr> tests = conjunctsOf(choice.value);
  const auto room = llvm::find_if(tests, isRoom);
  if (room == tests.end() || llvm::none_of(choice.body, counts))
    return {std::move(choice)};
  Expr all = boolean(true);
  for (const Expr test : tests)
    all = test == *room ? all : binary(Op::And, all, test);
  choice.body.insert(choice.body.begin(), require(*room, choice.where));
  choice.value = all;
  return all == boolean(true) ? choice.body : Body{std::move(choice)};
}

/// A carrier's value, with terms joined to it.
struct Update {
  Expr from;
  Body reduces;
};

std::optional<Update> asUpdate(Expr value, const ExprSet &carriers) {
  ExprSet used;
  addStorage(value, used);
  std::erase_if(used, [&](Expr read) { return !carriers.contains(read); });
  if (used.size() != 1 || (*used.begin())->type != value->type)
    return std::nullopt;
  const Expr from = *used.begin();
  if (value == from)
    return Update{from};
  Body update{assign(from, value)};
  analysis::spellOutExtrema(update, {from});
  Body reduces = analysis::asReduces(update[0], from);
  if (reduces.empty() || effectsOf(reduces).read.contains(from))
    return std::nullopt;
  return Update{from, std::move(reduces)};
}

bool isPlainChoice(Expr value, const ExprSet &carriers) {
  return value->op == Op::Select && !mentionsAny(value[0], carriers);
}

/// Notes what the value does. False if no scan can follow that.
bool follow(Expr value, Running &running) {
  if (!mentionsAny(value, running.carriers))
    return running.isReplaced = true;
  if (isPlainChoice(value, running.carriers))
    return follow(value[1], running) && follow(value[2], running);
  const std::optional<Update> update = asUpdate(value, running.carriers);
  return update && llvm::all_of(update->reduces, [&](const Stmt &reduce) {
           running.join = running.join.value_or(reduce.reduction);
           return running.join == reduce.reduction &&
                  isFloat(value->type) == (reduce.reduction.kind == Reduction::Kind::Extremum);
         });
}

ExprSet carriersOf(const Body &iteration, Expr carried) {
  ExprSet derived{carried};
  ExprSet carriers{carried};
  for (std::size_t known = 0; known != derived.size() + carriers.size();) {
    known = derived.size() + carriers.size();
    forEachStmt(iteration, [&](const Stmt &stmt) {
      if (assignsVariable(stmt) && mentionsAny(stmt.value, derived))
        derived.insert(stmt.target);
      if (assignsVariable(stmt) && carriers.contains(stmt.target))
        explore(stmt.value, [&](Expr part) {
          if (derived.contains(part))
            carriers.insert(part);
          return true;
        });
    });
  }
  return carriers;
}

/// The arithmetic of shares, in a type of 32 or 64 bits in which it cannot overflow.
class Joiner {
public:
  explicit Joiner(const Running &running)
      : type(running.carried.variable->type), join(running.join.value_or(Reduction())) {
    join.op = join.op == Op::And ? Op::BitAnd : join.op == Op::Or ? Op::BitOr : join.op;
    if (join.op == Op::Min || join.op == Op::Max)
      type = sizeOf(type) < 4 ? Type::I32 : type;
    else if (join.kind == Reduction::Kind::Fold)
      type = sizeOf(type) == 8 ? Type::U64 : Type::U32;
  }

  [[nodiscard]] Expr identity() const {
    if (join.kind == Reduction::Kind::Extremum)
      return real(type, std::numeric_limits<double>::quiet_NaN());
    return join.kind == Reduction::Kind::Fold ? analysis::identityOf(join.op, type) : zero(type);
  }

  [[nodiscard]] Op opOfScan() const {
    return join.op == Op::Min ? Op::Less : join.op == Op::Max ? Op::Greater : join.op;
  }

  /// A share that is a NaN has met no number yet.
  [[nodiscard]] Expr withTerm(Expr share, Expr term) const { return joined(share, term, true); }
  [[nodiscard]] Expr withShare(Expr value, Expr share) const {
    return join.kind == Reduction::Kind::Last
               ? value
               : joined(value, share, join.nan != Reduction::NaN::Compares);
  }

  Type type;

private:
  [[nodiscard]] Expr joined(Expr earlier, Expr later, bool nanLoses) const {
    if (join.kind == Reduction::Kind::Fold)
      return binary(join.op, convert(type, earlier), convert(type, later));
    const Expr beats = binary(join.op, later, earlier);
    return select(nanLoses ? binary(Op::Or, beats, binary(Op::NotEqual, earlier, earlier)) : beats,
                  later, earlier);
  }

  Reduction join;
};

/// A carrier holds `own` if it is fresh, and otherwise that joined to what the iteration is handed.
struct Share {
  Expr own;
  Expr isFresh;
};

class Sharer {
public:
  Sharer(const Running &running, const Band &band)
      : running(running), band(band), where(band.loops[0]->where),
        name(running.carried.variable->name), joiner(running) {
    for (const Expr carrier : running.carriers) {
      const std::string stem = carrier->name.empty() ? name : carrier->name;
      shares[carrier] = {variable(stem + "_own", joiner.type),
                         running.isReplaced ? variable(stem + "_is_fresh", Type::Bool)
                                            : boolean(false)};
    }
  }

  Scanned run(Body &iteration) && {
    iteration = expanded(iteration, [&](const Stmt &, Stmt stmt) {
      return shares.contains(storageSetBy(stmt)) ? onShare(stmt) : Body{std::move(stmt)};
    });
    const Share &last = shares.at(running.carried.variable);
    Body result = setting(last, {joiner.identity(), boolean(false)}, where);
    Body end;
    Expr before = running.isReplaced ? scanWithReplacements(last, end) : scanPlainly(last, end);
    if (!hasLoad(running.carried.entry) && !running.carried.classes)
      before = loaded("_before", before);

    ExprMap values;
    for (const auto &[carrier, share] : shares)
      values[carrier] = convert(
          carrier->type, select(share.isFresh, share.own, joiner.withShare(before, share.own)));
    substitute(iteration, values);
    for (const Stmt &load : scanned.start)
      result.push_back(declare(load.target, where));
    append(result, std::move(iteration));
    append(result, std::move(end));
    iteration = std::move(result);
    return std::move(scanned);
  }

private:
  [[nodiscard]] Body setting(const Share &share, const Share &value, const Location &at) const {
    Body body{assign(share.own, value.own, at)};
    if (running.isReplaced)
      body.push_back(assign(share.isFresh, value.isFresh, at));
    return body;
  }

  [[nodiscard]] Body onShare(const Stmt &stmt) const {
    const Share &share = shares.at(stmt.target);
    if (stmt.kind == Kind::Declare)
      return setting(share, {joiner.identity(), boolean(false)}, stmt.where);
    Body body;
    const Share value = shareOf(stmt.value, boolean(true), stmt.where, body);
    append(body, setting(share, value, stmt.where));
    return body;
  }

  /// An extremum that starts again after a NaN is left to the host if it meets one.
  Share shareOf(Expr value, Expr isChosen, const Location &at, Body &checks) const {
    if (!mentionsAny(value, running.carriers))
      return {convert(joiner.type, value), boolean(true)};
    if (isPlainChoice(value, running.carriers)) {
      const Expr test = value[0];
      const Share a = shareOf(value[1], binary(Op::And, isChosen, test), at, checks);
      const Share b =
          shareOf(value[2], binary(Op::And, isChosen, unary(Op::Not, test)), at, checks);
      return {select(test, a.own, b.own), select(test, a.isFresh, b.isFresh)};
    }
    const Update update = *asUpdate(value, running.carriers);
    Share share = shares.at(update.from);
    for (const Stmt &reduce : update.reduces) {
      share.own = joiner.withTerm(share.own, reduce.value);
      if (reduce.reduction.nan == Reduction::NaN::Restarts)
        checks.push_back(require(
            binary(Op::Or, unary(Op::Not, isChosen), binary(Op::Equal, reduce.value, reduce.value)),
            at));
    }
    return share;
  }

  Expr loaded(const char *suffix, Expr value) {
    const Expr made = variable(name + suffix, value->type);
    scanned.start.push_back(assign(made, value, where));
    return made;
  }

  Expr stored(const char *suffix, Expr value, Body &end) {
    const Expr cell = band.newCell(name + suffix, value->type);
    scanned.shares.insert(arrayOf(cell));
    end.push_back(assign(cell, value, where));
    return cell;
  }

  [[nodiscard]] Expr entry() const { return convert(joiner.type, running.carried.entry); }

  /// Each gives what the iteration is handed.
  Expr scanPlainly(const Share &last, Body &end) {
    const Expr own = stored("_shares", last.own, end);
    Scan scan{arrayOf(own), joiner.opOfScan(), joiner.identity(), band.count};
    if (const auto &classes = running.carried.classes) {
      const Expr key = stored("_keys", classes->key, end);
      scan.classes = {arrayOf(key), *running.carried.array, running.carried.variable->type};
      scanned.start.push_back(assign(classes->isLast, convert(Type::Bool, key), where));
    }
    scanned.scans.push_back(std::move(scan));
    return joiner.withShare(entry(), loaded("_earlier", own));
  }

  /// The greatest of the earlier ranks at which it was fresh says where its value starts.
  Expr scanWithReplacements(const Share &last, Body &end) {
    const Expr none = zero(Type::I32);
    const Expr mark = stored(
        "_marks", select(last.isFresh, convert(Type::I32, (band.rank + 1).toExpr()), none), end);
    scanned.scans.push_back({arrayOf(mark), Op::Greater, none, band.count});
    const Expr since = loaded("_since", mark);
    const Expr wasFresh = binary(Op::Greater, since, none);
    const Expr own = stored("_shares", last.own, end);
    const Expr start =
        loaded("_start", select(wasFresh, cellAt(own, polynomialOf(since) - 1), joiner.identity()));
    if (!running.join) {
      end.back() = branch(last.isFresh, {end.back()}, {}, where);
      return select(wasFresh, start, entry());
    }
    scanned.scans.push_back({arrayOf(own), Op::Add, joiner.identity(), band.count});
    const Expr earlier = loaded("_earlier", own);
    return select(wasFresh, binary(Op::Subtract, earlier, start),
                  joiner.withShare(entry(), earlier));
  }

  const Running &running;
  const Band &band;
  Location where;
  std::string name;
  Joiner joiner;
  std::map<Expr, Share> shares;
  Scanned scanned;
};

} // namespace

std::optional<Running> findRunning(Body &nest, const Carried &carried, const Band &band) {
  const analysis::Variance variance(nest);
  Body &iteration = band.iterationIn(nest);
  iteration = expanded(iteration, [&](const Stmt &, Stmt stmt) {
    return withExtremumApart(std::move(stmt), carried.variable);
  });
  iteration = expanded(iteration, [&](const Stmt &, Stmt stmt) {
    return withRoomAssumed(std::move(stmt), carried.variable, variance);
  });
  Running running{carried, carriersOf(iteration, carried.variable)};
  bool follows = true;
  forEachStmt(iteration, [&](const Stmt &stmt) {
    if (stmt.kind != Kind::Declare && running.carriers.contains(storageSetBy(stmt)))
      follows = follows && stmt.kind == Kind::Assign &&
                stmt.target->type == carried.variable->type && follow(stmt.value, running);
  });
  const bool suits = carried.classes      ? running.isSum() && !running.isReplaced
                     : running.isReplaced ? !running.join || running.isSum()
                                          : running.join.has_value();
  return follows && suits ? std::optional(running) : std::nullopt;
}

Scanned useScans(Body &iteration, const Running &running, const Band &band) {
  return Sharer(running, band).run(iteration);
}

} // namespace looplift::transform::scans
