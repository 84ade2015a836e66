#include "transform/ReadAhead.h"

#include "transform/Copies.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;

/// The loads of one statement that matter here.
struct Loads {
  Loops loops;
  /// They find what was there before the nest, and that is overwritten later.
  ExprSet ahead;
  /// They may find what the nest has stored.
  ExprSet behind;
};

/// Takes the largest parts of a value that read ahead, and need nothing that the nest computes.
class Keeper {
public:
  Keeper(const analysis::Variance &variance, const Loads &loads, const Location &where)
      : variance(variance), loads(loads), where(where) {}

  Body stores;

  /// `guard` is what must hold for the part to be evaluated.
  Expr keep(Expr part, Expr guard) {
    if (!mentionsAny(part, loads.ahead))
      return part;
    Expr &known = done[{part, guard}];
    if (!known)
      known = standsAlone(part) ? stored(part, guard) : keepOperands(part, guard);
    return known;
  }

private:
  [[nodiscard]] bool standsAlone(Expr part) const {
    return part->type != Type::Pointer && !anyOf(part, [&](Expr inner) {
             return loads.behind.contains(inner) || (isStorage(inner) && !variance.isPure(inner));
           });
  }

  Expr stored(Expr part, Expr guard) {
    const Expr source =
        *llvm::find_if(loads.ahead, [&](Expr load) { return mentions(part, load); });
    const Expr cell = cellForScalar(variable(arrayOf(source).name(), part->type), loads.loops);
    const Stmt store = assign(cell, part, where);
    stores.push_back(guard == boolean(true) ? store : branch(guard, {store}, {}, where));
    return cell;
  }

  Expr keepOperands(Expr part, Expr guard) {
    if (part->op == Op::Load)
      return part;
    const bool chooses = part->op == Op::Select || part->op == Op::And || part->op == Op::Or;
    std::vector<Expr> operands = part->operands;
    for (std::size_t at = 0; at < operands.size(); ++at) {
      const Expr test = !chooses || at == 0             ? boolean(true)
                        : at == 2 || part->op == Op::Or ? unary(Op::Not, operands[0])
                                                        : operands[0];
      operands[at] = keep(operands[at], binary(Op::And, guard, test));
    }
    return withOperands(part, std::move(operands));
  }

  const analysis::Variance &variance;
  const Loads &loads;
  const Location &where;
  std::map<std::pair<Expr, Expr>, Expr> done;
};

/// The Fors, and the statements in front of which no value can be kept in a cell for each
/// iteration.
std::set<const Stmt *> repeatedIn(const Body &body) {
  std::set<const Stmt *> repeated;
  forEachStmt(body, [&](const Stmt &outer) {
    if (outer.kind == Stmt::Kind::For)
      repeated.insert(&outer);
    if (outer.kind == Stmt::Kind::Loop || outer.kind == Stmt::Kind::Reduce)
      forEachStmt(outer.body, [&](const Stmt &stmt) { repeated.insert(&stmt); });
  });
  return repeated;
}

} // namespace

NestPtr withReadsKept(const Nest &nest, const analysis::Accesses &accesses,
                      const analysis::Precedence &precedence, Overwriting overwriting,
                      bool mayAssume) {
  const std::set<const Stmt *> repeated = repeatedIn(nest.body);
  std::map<const Stmt *, Loads> found;
  std::set<std::string> names;
  for (const Access &read : accesses.all) {
    if (read.writes || !accesses.written.contains(read.array()) || repeated.contains(read.stmt))
      continue;
    const auto storesFirst = [&](const Access *write) {
      return write->writes && precedence.mayPrecede(*write, read) &&
             (!mayAssume || !precedence.conditionAgainst(*write, read));
    };
    const auto overwrites = [&](const Access *write) {
      return overwriting == Overwriting::ByOtherStatementsToo && write->stmt != read.stmt
                 ? precedence.mayPrecede(read, *write)
                 : precedence.mayBeCarried(read, *write);
    };
    Loads &loads = found[read.stmt];
    loads.loops = read.context.loops;
    const std::vector<const Access *> all = accesses.to(read.array());
    if (read.array().space == Space::Scratch || llvm::any_of(all, storesFirst)) {
      loads.behind.insert(read.load);
    } else if (llvm::any_of(all, overwrites)) {
      loads.ahead.insert(read.load);
      names.insert(read.array().name());
    }
  }

  Nest changed = nest;
  changed.body = expanded(nest.body, [&](const Stmt &original, Stmt stmt) {
    const auto loads = found.find(&original);
    if (loads == found.end())
      return Body{std::move(stmt)};
    Keeper keeper(accesses, loads->second, original.where);
    stmt.value = keeper.keep(stmt.value, boolean(true));
    keeper.stores.push_back(std::move(stmt));
    return std::move(keeper.stores);
  });
  for (const std::string &name : names)
    changed.remarks.push_back(fmt::format("'{}' is read before any of it is overwritten", name));
  return changed.body == nest.body ? nullptr : share(std::move(changed));
}

} // namespace looplift::transform
