// Computes once what every thread would compute alike in each trip of a loop of its own.
//   for (i...) for (k...) { w = exp(-rate[k] * t) / mass[kind[k]]; u[i] += w * f(x[i], k); }
//   for (k...) common(k) = exp(...) / ...;      for (i...) for (k...) u[i] += common(k) * ...;
// One address serves all the loads of a trip, and each sector of memory serves several trips.
#include "analysis/Work.h"
#include "normalize/Normalize.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// A table must save so many operations of a trip, and such a share of them.
constexpr int FewestSaved = 16;
constexpr double LeastShare = 0.25;
/// The most loops that it has cells for.
constexpr std::size_t MostDimensions = 2;
/// A value lies beside those of so many trips, and then comes the next value.
constexpr int GroupBits = 3;
constexpr std::int64_t Group = 1 << GroupBits;

/// The variables that are the same in all threads, at some place in a nest.
struct Common {
  /// The loops round that place, of threads too.
  Loops loops;
  Body assignments;
  /// For each of those variables, and for the counters of serial loops: the counters that it uses.
  std::map<Expr, ExprSet> counters;
};

class Tabulator {
public:
  Tabulator(const NestPtr &nest, const Loops &threads, Context &context)
      : nest(*nest), accesses(context.analyses.accesses(nest)), threads(threads) {
    forEachStmt(nest->body, [&](const Stmt &stmt) {
      if (stmt.kind != Kind::Declare)
        ++definitions[storageSetBy(stmt)];
    });
  }

  /// The nests that fill the tables, and then the nest itself. Empty if there is no table.
  Nests run() {
    visit(nest.body, {});
    if (fillers.empty())
      return {};
    Nest changed = nest;
    changed.body = withTables(nest.body, loads);
    changed.remarks.emplace_back("what its threads have in common is computed first");
    fillers.push_back(share(std::move(changed)));
    return std::move(fillers);
  }

private:
  static Body withTables(Body body, const ExprMap &loads) {
    changeEachStmt(body, [&](Stmt &stmt) {
      if (const auto found = loads.find(stmt.target);
          found != loads.end() && stmt.kind == Kind::Assign)
        stmt.value = found->second;
    });
    normalize::removeDeadCode(body, {});
    return body;
  }

  /// None unless the value is the same in all threads.
  [[nodiscard]] std::optional<ExprSet> countersIn(Expr value, const Common &common) const {
    ExprSet counters;
    const bool differs = anyOf(value, [&](Expr part) {
      if (const auto known = common.counters.find(part); known != common.counters.end()) {
        counters.insert(known->second.begin(), known->second.end());
        return false;
      }
      return part->op == Op::Load ? accesses.written.contains(arrayOf(part))
                                  : definitions.contains(part);
    });
    return differs ? std::nullopt : std::optional(counters);
  }

  /// It enters no branch, so the program does evaluate all that a table holds.
  void visit(const Body &body, Common common) {
    const std::size_t outer = common.assignments.size();
    for (const Stmt &stmt : body)
      if (stmt.kind == Kind::For && accesses.isRectangular(stmt)) {
        Common inner = common;
        inner.loops.push_back(&stmt);
        if (!llvm::is_contained(threads, &stmt))
          inner.counters[stmt.target] = {stmt.target};
        visit(stmt.body, std::move(inner));
      } else if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable &&
                 definitions.at(stmt.target) == 1) {
        if (std::optional<ExprSet> counters = countersIn(stmt.value, common)) {
          common.counters[stmt.target] = std::move(*counters);
          common.assignments.push_back(stmt);
        }
      }
    if (!common.loops.empty() && !llvm::is_contained(threads, common.loops.back()) &&
        analysis::isLine(*common.loops.back()) && llvm::is_contained(common.loops, threads.back()))
      tabulate(common, llvm::ArrayRef(common.assignments).drop_front(outer));
  }

  /// Those of the loop's own common variables that anything else reads, but for mere cells.
  [[nodiscard]] std::vector<Expr> findWanted(llvm::ArrayRef<Stmt> own) const {
    ExprSet read;
    forEachStmt(nest.body, [&](const Stmt &stmt) {
      if (!llvm::is_contained(own, stmt))
        for (const Expr operand : operandsOf(stmt))
          addStorage(operand, read);
    });
    std::vector<Expr> wanted;
    for (const Stmt &stmt : own)
      if (read.contains(stmt.target) &&
          (stmt.value->op != Op::Load || !accesses.isPure(stmt.value[0])))
        wanted.push_back(stmt.target);
    return wanted;
  }

  /// A table for each type, in which the last of the loops goes along a row.
  static ExprMap cellsFor(const std::vector<Expr> &wanted, const Loops &dimensions) {
    std::map<Type, std::vector<Expr>> byType;
    for (const Expr variable : wanted)
      byType[variable->type].push_back(variable);
    std::vector<Polynomial> rows;
    for (const Stmt *loop : llvm::drop_end(dimensions))
      rows.push_back(polynomialOf(iterationOf(*loop)));
    const Type counter = dimensions.back()->target->type;
    const Expr trip = polynomialOf(iterationOf(*dimensions.back())).toExpr(counter);
    const Polynomial group =
        polynomialOf(binary(Op::ShiftRight, trip, integer(Type::I32, GroupBits)));
    const Polynomial place = polynomialOf(binary(Op::BitAnd, trip, integer(counter, Group - 1)));
    ExprMap cells;
    for (const auto &[type, members] : byType) {
      const Array table{variable("common", Type::Pointer),
                        std::vector<Table>(dimensions.size() - 1), Space::Scratch};
      const std::int64_t size = sizeOf(type);
      const Buffer buffer{
          table, table.tables.size(), {std::ssize(members) * Group * size, Group * size, size, 1}};
      for (std::int64_t at = 0; const Expr member : members) {
        std::vector<Polynomial> subscripts = rows;
        subscripts.insert(subscripts.end(), {group, at++, place, 0});
        cells[member] = load(type, cell(buffer, subscripts, {member->name}));
      }
    }
    return cells;
  }

  void tabulate(const Common &common, llvm::ArrayRef<Stmt> own) {
    const Stmt &loop = *common.loops.back();
    const std::vector<Expr> wanted = findWanted(own);
    Loops dimensions;
    Nest filler{nest.guard, common.assignments};
    for (const Stmt *outer : common.loops)
      if (llvm::any_of(wanted,
                       [&](Expr each) { return common.counters.at(each).contains(outer->target); }))
        dimensions.push_back(outer);
      else
        filler.guard = bothOf(filler.guard, withinLimit(*outer, outer->value));
    if (!llvm::is_contained(dimensions, &loop) || dimensions.size() > MostDimensions)
      return;
    const ExprMap cells = cellsFor(wanted, dimensions);
    if (!pays(loop, cells))
      return;
    for (const Expr variable : wanted)
      filler.body.push_back(assign(cells.at(variable), variable, loop.where));
    for (const Stmt *outer : llvm::reverse(dimensions)) {
      Stmt copy = counted(outer->target, outer->value, outer->limit, filler.body, nest.where());
      copy.step = outer->step;
      copy.endLine = nest.body.front().endLine;
      filler.body = {std::move(copy)};
    }
    normalize::removeDeadCode(filler.body, {});
    renewCounters(filler.body);
    fillers.push_back(share(std::move(filler)));
    loads.insert(cells.begin(), cells.end());
  }

  /// No inspector can follow what a table holds, so none may be needed afterwards.
  [[nodiscard]] bool pays(const Stmt &loop, const ExprMap &cells) const {
    const Body changed = withTables(nest.body, cells);
    bool isRegular = true;
    int left = 0;
    forEachCell(changed, [&](Expr cell) { isRegular = isRegular && accesses.isPure(cell[0]); });
    forEachStmt(changed, [&](const Stmt &stmt) {
      isRegular = isRegular && stmt.kind != Kind::Loop &&
                  (stmt.kind != Kind::For || accesses.isRectangular(stmt));
      if (stmt.kind == Kind::For && stmt.target == loop.target)
        left = analysis::operationsIn(stmt.body);
    });
    const int before = analysis::operationsIn(loop.body);
    return isRegular && !hasLoop(loop.body) &&
           before - left >= std::max<double>(FewestSaved, LeastShare * before);
  }

  const Nest &nest;
  const analysis::Accesses &accesses;
  const Loops &threads;
  /// How many statements set each variable or local array.
  std::map<Expr, int> definitions;
  Nests fillers;
  /// The cell for each variable that a table holds.
  ExprMap loads;
};

} // namespace

Outcome tabulateCommonValues(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    const auto *mapping = std::get_if<analysis::Mapping>(&context.analyses.mapping(nest, site));
    if (!mapping || mapping->solved || hasRequire(nest->body) ||
        analysis::guessIterations(mapping->loops) < context.target.enoughThreads)
      return unchanged(nest);
    Nests nests = Tabulator(nest, mapping->loops, context).run();
    if (nests.empty())
      return unchanged(nest);
    for (const NestPtr &filler : llvm::drop_end(nests))
      forEachCell(filler->body, [&](Expr cell) {
        if (arrayOf(cell).space == Space::Mirror)
          site.arrays.at(arrayOf(cell)).isReread = true;
      });
    return Proved(std::move(nests));
  });
}

} // namespace looplift::transform
