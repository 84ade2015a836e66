// Makes one plain loop of a loop that takes several cells a trip, by SIMD or by unrolling, and of
// the code round it for the cells that are left over.
//   for i in [0, head) a[i] = f(i);
//   for i in [head, end) by 2 { x = f(i); y = f(i + 1); a[i] = x; a[i + 1] = y; }
//   for i in [end, n) a[i] = f(i);                        for i in [0, n) a[i] = f(i);
// All must compute the same for a cell. Where the lanes have an `exp` of their own, nothing
// changes.
#include "normalize/Canonical.h"
#include "normalize/Passes.h"
#include "normalize/Signs.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <utility>

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr std::int64_t MostLanes = 64;
constexpr int LargestValue = 2000;

/// The stores of a piece of code that does nothing else, with its temporaries spelled out.
struct Plain {
  Body stores;
  /// Some load follows a store that it might see.
  bool isInterleaved = false;
};

std::optional<Plain> plainOf(const Body &body, ExprMap known, const ExprSet &changing) {
  Plain plain;
  ExprSet own;
  for (const Stmt &stmt : body) {
    if (stmt.kind == Kind::Declare) {
      own.insert(stmt.target);
      continue;
    }
    if (stmt.kind != Kind::Assign || !(isStore(stmt) || own.contains(stmt.target)))
      return std::nullopt;
    const Stores earlier(plain.stores, changing);
    plain.isInterleaved |=
        llvm::any_of(operandsOf(stmt), [&](Expr operand) { return earlier.disturb(operand); });
    const Expr value = substitute(stmt.value, known);
    if (treeSize(value, LargestValue) >= LargestValue)
      return std::nullopt;
    if (isStore(stmt))
      plain.stores.push_back(assign(substitute(stmt.target, known), value, stmt.where));
    else
      known[stmt.target] = value;
  }
  return plain;
}

/// The stores of a Plain, as code that does what it did.
Body withLoadsFirst(Body stores) {
  Body body;
  for (Stmt &store : stores) {
    const Expr value = variable("", store.value->type);
    append(body, {declare(value, store.where),
                  assign(value, std::exchange(store.value, value), store.where)});
  }
  append(body, std::move(stores));
  return body;
}

/// The bytes by which an address moves with the counter, if those are a constant.
std::optional<std::int64_t> strideOf(const Polynomial &address, Expr counter) {
  const std::int64_t stride = address.coefficient({counter});
  const bool isLinear = !(address - Polynomial({counter}, stride)).hasAtom([&](Expr atom) {
    return mentions(atom, counter);
  });
  return isLinear && stride != 0 ? std::optional(stride) : std::nullopt;
}

bool isMultiple(const Polynomial &sum, std::int64_t divisor) {
  return llvm::all_of(sum.terms(), [&](const auto &term) {
    const auto clearsLowBits = [&](Expr atom) {
      return atom->op == Op::BitAnd && llvm::isPowerOf2_64(divisor) &&
             (asInteger(atom[1]).value_or(-1) & (divisor - 1)) == 0;
    };
    return term.second % divisor == 0 || llvm::any_of(term.first, clearsLowBits);
  });
}

class Roller {
public:
  Roller(const Stmt &wide, const ExprSet &changing, Signs &signs)
      : wide(wide), counter(wide.target), changing(changing), signs(signs) {}

  /// Replaces the wide loop, which is at that place of the list, and its companions.
  void run(Body &list, std::size_t at) {
    if (!findLane() || !areLanesApart())
      return;
    const Polynomial length = sumOf(wide.limit) - sumOf(wide.value);
    cuts.push_back(sumOf(wide.value));
    cuts.push_back(cuts[0] +
                   (isMultiple(length, wide.step) ? length : sumOf(tripCount(wide)) * wide.step));
    const std::size_t first = at > 0 && takeLoop(list[at - 1], true) ? at - 1 : at;
    const Stores stores(wide, changing);
    const Effects effects = effectsOf(Body(list.begin() + first, list.begin() + at + 1));
    const auto mayGoFirst = [&](const Stmt &stmt) {
      const bool sets = stmt.kind == Kind::Assign && stmt.target->op == Op::Variable;
      return (sets || stmt.kind == Kind::Declare || stmt.kind == Kind::Require) &&
             !effects.read.contains(stmt.target) && !effects.assigned.contains(stmt.target) &&
             (!stmt.value ||
              (!stores.disturb(stmt.value) && !mentionsAny(stmt.value, effects.assigned)));
    };
    std::size_t last = at + 1;
    for (; last < list.size() && mayGoFirst(list[last]); ++last)
      if (list[last].kind == Kind::Assign)
        between[list[last].target] = substitute(list[last].value, between);
    if (last == list.size() || !(takeLoop(list[last], false) || takeBranch(list[last])) ||
        !areCutsInOrder())
      return;
    Body rolled(list.begin() + at + 1, list.begin() + last);
    for (const Expr condition : conditions)
      rolled.push_back(require(condition, wide.where));
    rolled.push_back(plainLoop());
    list.insert(list.erase(list.begin() + first, list.begin() + last + 1), rolled.begin(),
                rolled.end());
  }

private:
  [[nodiscard]] Body laneAt(const Polynomial &position) const {
    Body moved = lane;
    substitute(moved, {{counter, position.toExpr(counter->type)}});
    return moved;
  }

  [[nodiscard]] bool isLaneAt(const Polynomial &position, llvm::ArrayRef<Stmt> stores) const {
    return std::ranges::equal(laneAt(position), stores, [](const Stmt &a, const Stmt &b) {
      return canonical(a.target) == canonical(b.target) && canonical(a.value) == canonical(b.value);
    });
  }

  bool findLane() {
    const std::optional<Plain> plain = plainOf(wide.body, {}, changing);
    if (!plain || plain->stores.empty() || plain->stores.size() % wide.step != 0)
      return false;
    const std::size_t size = plain->stores.size() / wide.step;
    lane.assign(plain->stores.begin(), plain->stores.begin() + size);
    for (std::int64_t at = 1; at < wide.step; ++at)
      if (!isLaneAt(Polynomial::atom(counter) + at,
                    llvm::ArrayRef(plain->stores).slice(at * size, size)))
        return false;
    return size == 1 || !plain->isInterleaved;
  }

  /// False unless the launch can establish it.
  bool need(Expr condition) {
    if (condition != boolean(true))
      conditions.insert(condition);
    return condition != boolean(false) && signs.isSteady(condition);
  }

  /// Whether no other lane of one trip can load what the store leaves.
  bool needApart(const Stmt &store, Expr load) {
    const Expr written = baseOf(store.target[0]);
    const Expr read = baseOf(load[0]);
    const std::optional<std::int64_t> stride = strideOf(sumOf(store.target[0]), counter);
    const std::int64_t size = std::max(sizeOf(store.target->type), sizeOf(load->type));
    if (!stride || std::abs(*stride) < size || mentions(written, counter))
      return false;
    if (routeOf(store.target[0]) != routeOf(load[0]))
      return !Stores(store, changing).reach(load);
    const Polynomial distance =
        sumOf(store.target[0]) - sumOf(written) - sumOf(load[0]) + sumOf(read);
    if (distance.isZero() && !mentions(read, counter))
      return true;
    if (canonical(written) != canonical(read)) {
      if (written->op != Op::Load || read->op != Op::Load || baseOf(written[0]) != baseOf(read[0]))
        return false;
      const Polynomial rows = sumOf(written[0]) - sumOf(read[0]);
      return need(binary(Op::NotEqual, rows.toExpr(), constant(0)));
    }
    const Expr gap = binary(Op::Max, distance.toExpr(), (distance * -1).toExpr());
    return need(binary(
        Op::Or, binary(Op::LessEqual, gap, constant(std::abs(*stride) - size)),
        binary(Op::GreaterEqual, gap, constant((wide.step - 1) * std::abs(*stride) + size))));
  }

  bool areLanesApart() {
    const auto mayMeet = [&](Expr part) {
      return part->op == Op::Load && part->type != Type::Pointer &&
             !llvm::all_of(lane, [&](const Stmt &store) { return needApart(store, part); });
    };
    return llvm::none_of(lane, [&](const Stmt &store) {
      return anyOf(store.target, mayMeet) || anyOf(store.value, mayMeet);
    });
  }

  /// The value of the counter for which a lane does what the code does.
  std::optional<Polynomial> positionOf(const Body &body) {
    const std::optional<Plain> plain = plainOf(body, between, changing);
    const std::int64_t stride = strideOf(sumOf(lane[0].target[0]), counter).value_or(0);
    if (!plain || plain->stores.size() != lane.size() || plain->isInterleaved || stride == 0)
      return std::nullopt;
    const Polynomial bytes = sumOf(plain->stores[0].target[0]) - sumOf(lane[0].target[0]) +
                             Polynomial({counter}, stride);
    if (bytes.content() % stride != 0 ||
        bytes.hasAtom([](Expr atom) { return atom->type == Type::Pointer; }))
      return std::nullopt;
    const Polynomial position = bytes.dividedBy(stride);
    return isLaneAt(position, plain->stores) ? std::optional(position) : std::nullopt;
  }

  bool takeLoop(const Stmt &loop, bool isHead) {
    if (loop.kind != Kind::For || loop.step != 1 || loop.target->type != counter->type)
      return false;
    const std::optional<Polynomial> position = positionOf(loop.body);
    const std::optional<std::int64_t> shift =
        position ? (*position - Polynomial::atom(loop.target)).asConstant() : std::nullopt;
    if (!shift)
      return false;
    const Polynomial first = sumOf(substitute(loop.value, between)) + *shift;
    const Polynomial limit = sumOf(substitute(loop.limit, between)) + *shift;
    if (isHead ? limit != cuts.front() : first != cuts.back())
      return false;
    cuts.insert(isHead ? cuts.begin() : cuts.end(), isHead ? first : limit);
    if (!isHead)
      tail = {&loop, *shift};
    return true;
  }

  /// `if (i < n)`, for the one cell that may be left.
  bool takeBranch(const Stmt &branch) {
    if (branch.kind != Kind::If || !branch.otherwise.empty() ||
        positionOf(branch.body) != cuts.back())
      return false;
    const Expr test = substitute(branch.value, between);
    if (test->op != Op::Less || !isInteger(test[0]->type))
      return false;
    const Polynomial left = sumOf(test[1]) - sumOf(test[0]);
    cuts.push_back(cuts.back() + left);
    return need(binary(Op::Equal, left.toExpr(), convert(Type::I64, test)));
  }

  bool areCutsInOrder() {
    const auto isOrdered = [&](const Polynomial &length, const Polynomial &given) {
      return signs.isNeverNegative(length, given) ||
             need(binary(Op::GreaterEqual, length.toExpr(), constant(0)));
    };
    const Polynomial whole = cuts.back() - cuts.front();
    const Stores stores(wide, changing);
    const auto mayMove = [&](const Polynomial &cut) {
      return cut.hasAtom([&](Expr atom) { return stores.disturb(atom); });
    };
    if (llvm::any_of(cuts, mayMove) || !signs.isSteady(whole) || !isOrdered(whole, 0))
      return false;
    for (std::size_t at = 1; at < cuts.size(); ++at)
      if (!isOrdered(cuts[at] - cuts[at - 1], whole))
        return false;
    return true;
  }

  /// The body of a plain loop reads better than a lane does.
  [[nodiscard]] Stmt plainLoop() const {
    Stmt loop = tail.first != nullptr ? *tail.first : wide;
    const std::int64_t shift = tail.first != nullptr ? tail.second : cuts.front().coefficient({});
    if (tail.first == nullptr)
      loop.body = withLoadsFirst(laneAt(Polynomial::atom(counter) + shift));
    loop.value = (cuts.front() - shift).toExpr(counter->type);
    loop.limit = (cuts.back() - shift).toExpr(counter->type);
    loop.step = 1;
    loop.where = wide.where;
    return loop;
  }

  const Stmt &wide;
  Expr counter;
  const ExprSet &changing;
  Signs &signs;
  Sums sumOf;
  /// The stores for one cell.
  Body lane;
  /// Where the pieces begin and end, in values of the counter.
  std::vector<Polynomial> cuts;
  /// What is assigned between the wide loop and the last piece.
  ExprMap between;
  /// The last piece if it is a loop, and what its counter lags behind.
  std::pair<const Stmt *, std::int64_t> tail{};
  ExprSet conditions;
};

} // namespace

void rerollLoops(Body &body) {
  const auto isWide = [](const Stmt &stmt) {
    return stmt.kind == Kind::For && stmt.step > 1 && stmt.step <= MostLanes;
  };
  bool hasWide = false;
  forEachStmt(body, [&](const Stmt &stmt) { hasWide = hasWide || isWide(stmt); });
  if (!hasWide)
    return;
  const ExprSet changing = effectsOf(body).assigned;
  Signs signs(body);
  forEachBody(body, [&](Body &list) {
    for (std::size_t at = 0; at + 1 < list.size(); ++at)
      if (isWide(list[at]))
        Roller(list[at], changing, signs).run(list, at);
  });
}

} // namespace looplift::normalize
