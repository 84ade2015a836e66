#include "transform/scans/Halves.h"

#include "analysis/Overlap.h"
#include "analysis/Work.h"
#include "normalize/Normalize.h"
#include "transform/Copies.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace looplift::transform::scans {
namespace {

using namespace ir;
using analysis::Access;
using Kind = Stmt::Kind;

/// A value of no more operations is computed in both halves.
constexpr int FewOperations = 6;

bool hasEffect(const Stmt &stmt) { return isStore(stmt) || stmt.kind == Kind::Reduce; }

class Halver {
public:
  Halver(const analysis::Accesses &accesses, const Band &band, const Body &start, ExprSet carried)
      : accesses(accesses), band(band), given(effectsOf(start).assigned), late(std::move(carried)) {
    late.insert(given.begin(), given.end());
    for (const Access &access : accesses.all)
      accessesOf[access.stmt].push_back(&access);
  }

  void divide(const Body &list, Halves &into) {
    for (const Stmt &stmt : list) {
      if (stmt.kind == Kind::Declare) {
        into.early.push_back(stmt);
        if (!given.contains(stmt.target))
          into.late.push_back(stmt);
      } else if (stmt.kind == Kind::If && !needsLate(stmt)) {
        divideBranch(stmt, into);
      } else if (hasLatePart(stmt)) {
        addLate(stmt, into);
      } else {
        addEarly(stmt, into);
      }
    }
  }

  /// The scratch arrays through which values may pass.
  std::set<Array> copies;
  /// The local arrays that only the early half has.
  ExprSet withheld;

private:
  [[nodiscard]] std::span<const Access *const> accessesIn(const Stmt &stmt) const {
    const auto found = accessesOf.find(&stmt);
    return found == accessesOf.end() ? std::span<const Access *const>() : found->second;
  }

  /// Whether the statement itself uses something late, or must follow it.
  [[nodiscard]] bool needsLate(const Stmt &stmt) const {
    return llvm::any_of(operandsOf(stmt),
                        [&](Expr operand) { return mentionsAny(operand, late); }) ||
           llvm::any_of(accessesIn(stmt), [&](const Access *own) {
             return llvm::any_of(lateAccesses, [&](const Access *other) {
               return (own->writes || other->writes) && own->array() == other->array() &&
                      !analysis::areOtherMembers(own->load, other->load);
             });
           });
  }

  [[nodiscard]] bool hasLatePart(const Stmt &whole) const {
    bool found = false;
    forEachStmt(whole, [&](const Stmt &stmt) {
      // It may leave a part of the old value in place.
      const bool amends = (&stmt != &whole || stmt.target != storageSetBy(stmt)) &&
                          late.contains(storageSetBy(stmt));
      found = found || amends || needsLate(stmt);
    });
    return found || llvm::any_of(effectsOf(whole).reduced,
                                 [&](Expr result) { return lateResults.contains(result); });
  }

  Expr copyOf(Expr scalar) {
    const Expr cell = cellForScalar(scalar, band.loops);
    copies.insert(arrayOf(cell));
    return cell;
  }

  void divideBranch(const Stmt &choice, Halves &into) {
    const ExprSet before = late;
    Halves then;
    Halves otherwise;
    divide(choice.body, then);
    ExprSet afterThen = std::exchange(late, before);
    divide(choice.otherwise, otherwise);
    late.merge(afterThen);

    // What tests only counters says where cells exist.
    Expr test = boolean(true);
    for (const Expr conjunct : conjunctsOf(choice.value)) {
      if (accesses.isPure(conjunct)) {
        test = binary(Op::And, test, conjunct);
        continue;
      }
      const Expr taken = copyOf(variable("taken", Type::Bool));
      then.early.insert(then.early.begin(), assign(taken, boolean(true), choice.where));
      otherwise.early.insert(otherwise.early.begin(), assign(taken, boolean(false), choice.where));
      test = binary(Op::And, test, taken);
      break;
    }
    into.early.push_back(branch(choice.value, then.early, otherwise.early, choice.where));
    into.late.push_back(branch(test, then.late, otherwise.late, choice.where));
  }

  [[nodiscard]] bool canRepeat(const Stmt &whole) const {
    bool can = true;
    forEachStmt(whole, [&](const Stmt &stmt) {
      can = can && !hasEffect(stmt) && llvm::none_of(accessesIn(stmt), [&](const Access *access) {
              return accesses.written.contains(access->array());
            });
    });
    return can;
  }

  void addEarly(const Stmt &stmt, Halves &into) {
    into.early.push_back(stmt);
    const ExprSet assigned = effectsOf(stmt).assigned;
    const bool fillsArray = llvm::any_of(assigned, [](Expr set) { return set->op == Op::Array; });
    const bool isCheap = stmt.kind == Kind::Assign && analysis::operationsIn(stmt) <= FewOperations;
    for (const Expr set : assigned)
      late.erase(set);
    if ((fillsArray || isCheap) && canRepeat(stmt)) {
      into.late.push_back(stmt);
      return;
    }
    for (const Expr set : assigned) {
      if (set->op == Op::Array) {
        withheld.insert(set);
      } else if (!accesses.isCounter(set)) {
        const Expr copy = copyOf(set);
        into.early.push_back(assign(copy, set, stmt.where));
        into.late.push_back(assign(set, copy, stmt.where));
      }
    }
  }

  /// Finds the parts that need something late. False if one may leave the others out.
  bool markLate(const Stmt &stmt, std::set<const Stmt *> &parts) {
    if (needsLate(stmt)) {
      Effects effects = effectsOf(stmt);
      parts.insert(&stmt);
      late.merge(effects.assigned);
      return effects.left.empty();
    }
    bool isLocal = true;
    for (const Body *arm : {&stmt.body, &stmt.otherwise})
      for (const Stmt &inner : *arm)
        isLocal = markLate(inner, parts) && isLocal;
    return isLocal;
  }

  /// The late half has all of it, and the early one what it does to early variables.
  void addLate(const Stmt &whole, Halves &into) {
    into.late.push_back(whole);
    Effects effects = effectsOf(whole);
    lateResults.merge(effects.reduced);
    forEachStmt(whole,
                [&](const Stmt &stmt) { llvm::append_range(lateAccesses, accessesIn(stmt)); });
    std::set<const Stmt *> parts;
    bool isLocal = true;
    for (std::size_t known = -1; isLocal && known != parts.size();) {
      known = parts.size();
      isLocal = markLate(whole, parts);
    }
    if (isLocal)
      append(into.early, without(parts, whole));
    else
      late.merge(effects.assigned);
  }

  static Body without(const std::set<const Stmt *> &parts, const Stmt &whole) {
    const auto kept = [&](const Stmt &original, Stmt stmt) {
      return parts.contains(&original) || hasEffect(stmt) ? Body() : Body{std::move(stmt)};
    };
    Stmt copy = whole;
    copy.body = expanded(whole.body, kept);
    copy.otherwise = expanded(whole.otherwise, kept);
    return kept(whole, std::move(copy));
  }

  const analysis::Accesses &accesses;
  const Band &band;
  std::map<const Stmt *, std::vector<const Access *>> accessesOf;
  ExprSet given;
  /// So far: the variables whose values the early half does not have, and what the late one does.
  ExprSet late;
  ExprSet lateResults;
  std::vector<const Access *> lateAccesses;
};

} // namespace

std::optional<Halves> halve(const Body &nest, const analysis::Accesses &accesses, const Band &band,
                            const Body &start, const ExprSet &carried) {
  Halver halver(accesses, band, start, carried);
  Halves iteration{.late = start};
  halver.divide(band.iterationIn(nest), iteration);
  Halves halves{nest, nest};
  band.iterationIn(halves.late) = std::move(iteration.late);
  normalize::removeDeadCode(halves.late, {});
  forEachCell(halves.late, [&](Expr cell) { halver.copies.erase(arrayOf(cell)); });
  band.iterationIn(halves.early) = expanded(iteration.early, [&](const Stmt &, Stmt stmt) {
    return isStore(stmt) && halver.copies.contains(arrayOf(stmt.target)) ? Body()
                                                                         : Body{std::move(stmt)};
  });
  normalize::removeDeadCode(halves.early, {});
  if (halves.early.empty() || halves.late.empty() ||
      llvm::any_of(effectsOf(halves.late).read,
                   [&](Expr read) { return halver.withheld.contains(read); }))
    return std::nullopt;
  return halves;
}

} // namespace looplift::transform::scans
