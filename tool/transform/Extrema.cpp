// Gives each extremum that a nest carries the one spelling that the pass `reduce` knows.
//   if (a[i] > a[best]) best = i;             if (a[i] > key) { key = a[i]; best = i; }
//   t = m; m = t >= x ? t : x;                m = m >= x ? m : x;
//   if (ok && (at < 0 || x < m)) { ... }      if (ok) { require (x < inf); if (x < key) { ... } }
// The host works out the first `key`. Where a NaN would make the result depend on the order, the
// nest requires that it meets none.
#include "analysis/Reductions.h"
#include "ir/Address.h"
#include "ir/Fold.h"
#include "ir/Liveness.h"
#include "normalize/Normalize.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

#include <limits>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr int LargestValue = 400;

/// The values of temporaries at one point.
struct Temporaries {
  /// Of those that are made from a carried variable.
  ExprMap forwarded;
  /// Of all, in terms of no other.
  ExprMap meanings;

  void forget(const Effects &effects) {
    for (ExprMap *values : {&forwarded, &meanings})
      std::erase_if(*values, [&](const auto &entry) {
        return effects.assigned.contains(entry.first) ||
               mentionsAny(entry.second, effects.assigned) ||
               (!effects.stored.empty() && hasLoad(entry.second));
      });
  }
};

/// `if (before && (isFirst || candidate op held) && after) { variables = values }`
struct Choice {
  Expr before = boolean(true);
  Expr isFirst;
  Expr candidate;
  Op op = Op::Less;
  Expr held;
  /// The comparison is written as the failure of its opposite.
  bool takesNaN = false;
  Expr after = boolean(true);
  ExprMap values;
  ExprSet variables;
};

bool readValues(const Body &body, Choice &choice) {
  for (const Stmt &stmt : body) {
    if (stmt.kind == Kind::Declare)
      continue;
    if (stmt.kind != Kind::Assign || stmt.target->op != Op::Variable)
      return false;
    const Expr value = substitute(stmt.value, choice.values);
    choice.values[stmt.target] = value;
    choice.variables.insert(stmt.target);
  }
  return llvm::none_of(choice.values, [&](const auto &entry) {
    return treeSize(entry.second, LargestValue) >= LargestValue ||
           mentionsAny(entry.second, choice.variables);
  });
}

/// `a[i + 1]` for `(&a[i])[1]`, which a pointer that steps before it is read leaves.
Expr withStepsJoined(Expr value) {
  return rewrite(value, [](Expr part) {
    const bool stepsOn = part->op == Op::Index && part[0]->op == Op::Index && part[2] == part[0][2];
    return stepsOn && part[1]->type == part[0][1]->type
               ? index(part[0][0], binary(Op::Add, part[0][1], part[1]), part[2])
               : Expr();
  });
}

bool readComparison(Expr test, const Temporaries &known, Choice &choice) {
  if (test->op == Op::Or && !choice.isFirst) {
    for (const std::size_t side : {1, 0}) {
      choice.isFirst = test[1 - side];
      if (readComparison(test[side], known, choice))
        return true;
    }
    return false;
  }
  choice.takesNaN = test->op == Op::Not;
  test = choice.takesNaN ? test[0] : test;
  if (test->op < Op::Less || test->op > Op::GreaterEqual || test[0]->type == Type::Pointer)
    return false;
  const bool heldFirst = mentionsAny(test[0], choice.variables);
  choice.held = test[heldFirst ? 0 : 1];
  choice.candidate = test[heldFirst ? 1 : 0];
  choice.op = heldFirst ? mirrored(test->op) : test->op;
  choice.op = choice.takesNaN ? opposite(choice.op) : choice.op;
  return mentionsAny(choice.held, choice.variables) &&
         !mentionsAny(choice.candidate, choice.variables) &&
         withStepsJoined(substitute(substitute(choice.held, choice.values), known.meanings)) ==
             withStepsJoined(substitute(choice.candidate, known.meanings));
}

std::optional<Choice> asChoice(const Stmt &stmt, const Temporaries &known) {
  Choice choice;
  if (stmt.kind != Kind::If || !stmt.otherwise.empty() || !readValues(stmt.body, choice))
    return std::nullopt;
  for (const Expr conjunct : conjunctsOf(stmt.value)) {
    Expr &guard = choice.held ? choice.after : choice.before;
    if (!mentionsAny(conjunct, choice.variables))
      guard = binary(Op::And, guard, conjunct);
    else if (choice.held || !readComparison(conjunct, known, choice))
      return std::nullopt;
  }
  // It will also be evaluated where the candidate loses.
  const bool mayFault = anyOf(choice.after, [](Expr part) {
    return part->op == Op::Element || part->op == Op::Remainder ||
           (part->op == Op::Divide && !isFloat(part->type)) ||
           (part->op == Op::Index && hasLoad(part[1]));
  });
  return choice.held && !mayFault ? std::optional(choice) : std::nullopt;
}

/// What every number beats, but for itself.
Expr worstFor(Op op, Type type) {
  const bool seeksLeast = op <= Op::LessEqual;
  if (isFloat(type))
    return real(type, (seeksLeast ? 1 : -1) * std::numeric_limits<double>::infinity());
  return analysis::identityOf(seeksLeast ? Op::Min : Op::Max, type);
}

/// The address of an element is never null.
Expr withoutNullElements(Expr test) {
  return rewrite(test, [](Expr part) {
    return part->op == Op::Equal && part[0]->op == Op::Index && asInteger(part[1]) == 0
               ? boolean(false)
               : Expr();
  });
}

class Respeller {
public:
  Respeller(const Nest &original, const SiteIR &site, const Target &target)
      : nest(original), original(original), site(site), band(bandOf(original.body)),
        assigned(effectsOf(original.body).assigned),
        carried(Liveness(original.body, {}, assigned).atStart()) {
    const analysis::Variance variance(original.body);
    isBox = !band.empty() && band.size() <= target.axes &&
            llvm::all_of(band, [&](const Stmt *loop) { return variance.isRectangular(*loop); });
    forEachStmt(original.body, [&](const Stmt &stmt) {
      if (stmt.kind == Kind::Assign && !isStore(stmt))
        ++assignments[storageSetBy(stmt)];
    });
  }

  /// False if it gains nothing.
  bool run() {
    if (carried.empty())
      return false;
    nest.body = walk(original.body, {});
    const auto finals = llvm::make_first_range(nest.finals);
    normalize::removeDeadCode(nest.body, {finals.begin(), finals.end()});
    return !nest.body.empty() &&
           (hasRespelled || reductionsIn(nest.body) > reductionsIn(original.body));
  }

  Nest nest;
  std::vector<Definition> firstKeys;

private:
  [[nodiscard]] std::ptrdiff_t reductionsIn(Body body) const {
    analysis::spellOutExtrema(body, carried);
    return llvm::count_if(carried,
                          [&](Expr one) { return analysis::findReduction(body, one).has_value(); });
  }

  Body walk(const Body &list, Temporaries known) {
    const bool runsOnce = isBox && &list == &band.back()->body;
    Body result;
    for (const Stmt &stmt : list) {
      const Effects effects = effectsOf(stmt);
      if (isLoop(stmt))
        known.forget(effects);
      Stmt copy = stmt;
      rewriteOperands(copy, [&](Expr operand) { return substitute(operand, known.forwarded); });
      if (stmt.kind == Kind::If)
        nameCandidates(copy, known);
      copy.body = walk(stmt.body, known);
      copy.otherwise = walk(stmt.otherwise, known);
      const bool sets = copy.kind == Kind::Assign && copy.target->op == Op::Variable &&
                        !carried.contains(copy.target) && !mentions(copy.value, copy.target);
      const Expr meaning = sets ? substitute(copy.value, known.meanings) : Expr();
      append(result, respelled(copy, known, runsOnce).value_or(Body{copy}));
      known.forget(effects);
      if (!sets || mentions(meaning, copy.target) ||
          treeSize(meaning, LargestValue) >= LargestValue)
        continue;
      known.meanings[copy.target] = meaning;
      if (mentionsAny(copy.value, carried))
        known.forwarded[copy.target] = copy.value;
    }
    return result;
  }

  /// Normalising makes `v = a[i]; if (a[i] > m) { m = v; ... }` of a test of integers.
  void nameCandidates(Stmt &choice, const Temporaries &known) {
    for (const Stmt &inner : choice.body) {
      const auto meaning = known.meanings.find(inner.value);
      if (meaning == known.meanings.end() || !carried.contains(inner.target) ||
          !isComparison(choice.value->op) ||
          !llvm::is_contained(choice.value->operands, inner.target) ||
          !llvm::is_contained(choice.value->operands, meaning->second))
        continue;
      choice.value = substitute(choice.value, {{meaning->second, inner.value}});
      hasRespelled = true;
    }
  }

  std::optional<Body> respelled(const Stmt &stmt, const Temporaries &known, bool runsOnce) {
    Body spelled{stmt};
    if (stmt.kind == Kind::Assign)
      analysis::spellOutExtrema(spelled, carried);
    const std::optional<Choice> choice = asChoice(spelled[0], known);
    // The test for a NaN is that of `fmax`.
    if (!choice || !mentionsAny(choice->held, carried) ||
        choice->isFirst == binary(Op::NotEqual, choice->held, choice->held))
      return std::nullopt;
    const bool isPlain = choice->held->op == Op::Variable && !choice->isFirst;
    // The runtime replays one that starts again after a NaN, if each thread has one candidate.
    if (isPlain && !analysis::asReduces(spelled[0], choice->held).empty() &&
        (!choice->takesNaN || (runsOnce && assignments[choice->held] == 1)) &&
        llvm::none_of(spelled[0].body, [&](const Stmt &inner) {
          return mentionsAny(inner.value, choice->variables);
        }))
      return std::nullopt;
    // A test after the comparison is made for what beats the first value, so none may be worse.
    if (choice->after != boolean(true) && isPlain && assignments[choice->held] > 1)
      return std::nullopt;
    const Expr key = isPlain ? choice->held : newKey(*choice, runsOnce);
    if (!key || !nest.initial.contains(key))
      return std::nullopt;
    hasRespelled = true;
    return spell(*choice, key, stmt.where);
  }

  /// Whether nothing but the choice changes the value, and the host can work out what it is first.
  [[nodiscard]] bool isKeptBy(const Choice &choice, Expr value) const {
    const ExprSet late = site.lateValues();
    const auto changesOtherwise = [&](Expr part) {
      return late.contains(part) || (assigned.contains(part) && (!choice.variables.contains(part) ||
                                                                 assignments.at(part) > 1));
    };
    return !anyOf(value, changesOtherwise) && llvm::none_of(site.nests(), [&](const NestPtr &one) {
      return Stores(one->body, assigned).disturb(value);
    });
  }

  /// A variable that always equals what the choice holds. Null if there can be none.
  Expr newKey(const Choice &choice, bool runsOnce) {
    const bool startsLoop = runsOnce && band.size() == 1 && choice.before == boolean(true) &&
                            choice.isFirst == binary(Op::Equal, band[0]->target, band[0]->value);
    if (!isKeptBy(choice, choice.held) ||
        (choice.isFirst && (choice.after != boolean(true) ||
                            (!startsLoop && (!isKeptBy(choice, choice.isFirst) ||
                                             !mentionsAny(choice.isFirst, choice.variables))))))
      return {};
    const Type type = choice.held->type;
    ExprMap entries;
    for (const Expr set : choice.variables)
      entries[set] = nest.initial.contains(set) ? nest.initial.at(set) : zero(set->type);
    const Expr isFirst = choice.isFirst && !startsLoop ? choice.isFirst : boolean(startsLoop);
    const Expr key = variable("__key", type);
    firstKeys.push_back(
        {nest.initial[key] = variable("__first_key", type),
         substitute(select(isFirst, worstFor(choice.op, type), choice.held), entries)});
    return key;
  }

  [[nodiscard]] Body spell(const Choice &choice, Expr key, const Location &where) const {
    const Expr candidate = choice.candidate;
    Body body;
    if (choice.isFirst) {
      const Op beats = choice.op <= Op::LessEqual ? Op::Less : Op::Greater;
      body.push_back(require(binary(beats, candidate, worstFor(choice.op, key->type)), where));
      const Expr stillFirst = withoutNullElements(substitute(choice.isFirst, choice.values));
      if (mentionsAny(choice.isFirst, choice.variables) && stillFirst != boolean(false))
        body.push_back(require(unary(Op::Not, stillFirst), where));
    } else if (choice.takesNaN) {
      body.push_back(require(binary(Op::Equal, candidate, candidate), where));
    }
    Expr wins = binary(choice.op, candidate, key);
    wins = choice.takesNaN ? binary(Op::Or, wins, binary(Op::NotEqual, key, key)) : wins;
    Body taking{assign(key, candidate, where)};
    for (const auto &[set, value] : choice.values)
      if (set != key)
        taking.push_back(assign(set, value, where));
    Stmt extremum = branch(wins, std::move(taking), {}, where);
    if (choice.after != boolean(true))
      extremum =
          branch(binary(Op::And, substitute(wins, {{key, nest.initial.at(key)}}), choice.after),
                 {std::move(extremum)}, {}, where);
    body.push_back(std::move(extremum));
    return choice.before == boolean(true) ? body : Body{branch(choice.before, body, {}, where)};
  }

  const Nest &original;
  const SiteIR &site;
  Loops band;
  bool isBox = false;
  ExprSet assigned;
  /// What the nest reads before it assigns it.
  ExprSet carried;
  std::map<Expr, int> assignments;
  bool hasRespelled = false;
};

/// `for (i = best + 1; ...)` reads `best` once, before the nest changes it.
NestPtr withFixedStart(const NestPtr &nest, const SiteIR &site) {
  const Stmt &loop = nest->body.front();
  if (loop.kind != Kind::For || !mentionsAny(loop.value, effectsOf(nest->body).assigned))
    return nest;
  Nest fixed = *nest;
  fixed.body.front().value = substitute(loop.value, nest->initial);
  return mentionsAny(fixed.body.front().value, site.lateValues()) ? nest : share(std::move(fixed));
}

} // namespace

Outcome respellExtrema(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) {
    if (!hasLoop(nest->body) || nest->initial.empty())
      return unchanged(nest);
    const NestPtr fixed = withFixedStart(nest, site);
    Respeller respeller(*fixed, site, context.target);
    if (!respeller.run())
      return unchanged(fixed);
    llvm::append_range(site.before, respeller.firstKeys);
    return unchanged(share(std::move(respeller.nest)));
  });
}

} // namespace looplift::transform
