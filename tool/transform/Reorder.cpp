#include "transform/Reorder.h"

#include "ir/Liveness.h"
#include "ir/Wording.h"
#include "normalize/Normalize.h"
#include "transform/ReadAhead.h"
#include "transform/Rewriting.h"
#include "transform/WrapAround.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include <algorithm>
#include <bitset>
#include <cmath>
#include <utility>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;
using Kind = Stmt::Kind;

/// Some nodes of the graph. Each store is one, and all the Reduces into variables are another.
using Nodes = std::bitset<64>;

class Graph {
public:
  Graph(const NestPtr &nest, const HeldBack &held, analysis::Answers &answers)
      : nest(nest), held(held), accesses(held.context.analyses.accesses(nest)),
        precedence(nest->body, accesses, answers) {
    std::optional<std::size_t> results;
    forEachStmt(nest->body, [&](const Stmt &stmt) {
      if (isStore(stmt))
        nodeOf[&stmt] = count++;
      else if (stmt.kind == Kind::Reduce)
        nodeOf[&stmt] = *(results = results ? *results : count++);
    });
  }

  /// What the order of parts() rests on.
  Expr condition = boolean(true);

  /// Nests that do the same, one after another. None if all lies on one cycle.
  Nests parts() {
    if (count < 2 || count > Nodes().size())
      return {};
    const std::vector<Nodes> cycles = cyclesInOrder();
    if (cycles.size() < 2)
      return {};
    const auto timeOf = [&](const Nests &nests) {
      return timeIfFreed(nests, held.loop, held.site, held.context);
    };
    Nests nests;
    Nodes last;
    for (const Nodes &cycle : cycles) {
      const NestPtr alone = sliceOf(cycle);
      if (std::isinf(timeOf({alone})))
        return {};
      const NestPtr joined = last.any() ? sliceOf(last | cycle) : nullptr;
      if (joined && timeOf({joined}) <= timeOf({nests.back(), alone})) {
        nests.back() = joined;
        last |= cycle;
      } else {
        nests.push_back(alone);
        last = cycle;
      }
    }
    return nests;
  }

private:
  /// The other nodes become empty blocks, so that all statements keep their places.
  [[nodiscard]] Nest withOnly(const Nodes &nodes) const {
    return rewritten(*nest, [&](const Stmt &original, Stmt &stmt) {
      if (const auto node = nodeOf.find(&original); node != nodeOf.end() && !nodes[node->second])
        stmt = block(0, {});
    });
  }

  [[nodiscard]] NestPtr sliceOf(const Nodes &nodes) const {
    Nest slice = withOnly(nodes);
    normalize::removeDeadCode(slice.body, {});
    const ExprSet reduced = effectsOf(slice.body).reduced;
    std::erase_if(slice.finals, [&](const auto &final) { return !reduced.contains(final.first); });
    slice.deadRoots.clear();
    return share(std::move(slice));
  }

  /// For each statement, the nodes that need it.
  [[nodiscard]] std::map<const Stmt *, Nodes> findUsers() const {
    std::map<const Stmt *, Nodes> users;
    for (const std::size_t node : llvm::seq(count)) {
      const Nest only = withOnly(Nodes().set(node));
      const Liveness liveness(only.body, {});
      const auto note = [&](const auto &self, const Body &originals, const Body &copies) -> void {
        for (const auto [original, copy] : llvm::zip(originals, copies)) {
          users[&original][node] = liveness.matters(copy);
          self(self, original.body, copy.body);
          self(self, original.otherwise, copy.otherwise);
        }
      };
      note(note, nest->body, only.body);
    }
    return users;
  }

  /// A load that is kept in scratch memory may rest on a launch condition.
  bool mustPrecede(const Access &first, const Access &second) {
    if (!precedence.mayPrecede(first, second))
      return false;
    const bool isKept = !second.writes && second.array().space == Space::Mirror &&
                        isStore(*second.stmt) &&
                        arrayOf(second.stmt->target).space == Space::Scratch;
    const Expr against =
        isKept && held.mayAssume ? precedence.conditionAgainst(first, second) : Expr();
    condition = against ? bothOf(condition, against) : condition;
    return !against;
  }

  /// For each node, itself and all that must run before it.
  std::vector<Nodes> findAncestors() {
    std::map<const Stmt *, Nodes> users = findUsers();
    std::vector<Nodes> ancestors(count);
    for (const std::size_t node : llvm::seq(count))
      ancestors[node].set(node);
    for (const Array &array : accesses.written) {
      const std::vector<const Access *> all = accesses.to(array);
      for (const Access *first : all)
        for (const Access *second : all)
          for (const std::size_t node : llvm::seq(count))
            if (users[second->stmt][node] && (users[first->stmt] & ~ancestors[node]).any() &&
                mustPrecede(*first, *second))
              ancestors[node] |= users[first->stmt];
    }
    for (const std::size_t through : llvm::seq(count))
      for (Nodes &some : ancestors)
        if (some[through])
          some |= ancestors[through];
    return ancestors;
  }

  /// The nodes of a cycle have the same ancestors, and more than any that must run before them.
  std::vector<Nodes> cyclesInOrder() {
    const std::vector<Nodes> ancestors = findAncestors();
    std::vector<std::size_t> order(llvm::seq(count).begin(), llvm::seq(count).end());
    std::ranges::sort(order, {},
                      [&](std::size_t node) { return std::pair(ancestors[node].count(), node); });
    std::vector<Nodes> cycles;
    for (const std::size_t node : order) {
      Nodes cycle;
      for (const std::size_t other : llvm::seq(count))
        cycle[other] = ancestors[other] == ancestors[node];
      if (!llvm::is_contained(cycles, cycle))
        cycles.push_back(cycle);
    }
    return cycles;
  }

  const NestPtr &nest;
  const HeldBack &held;
  const analysis::Accesses &accesses;
  analysis::Precedence precedence;
  std::map<const Stmt *, std::size_t> nodeOf;
  std::size_t count = 0;
};

/// A statement that uses what it stored in an earlier iteration is serial in any order.
bool hasRecurrence(const HeldBack &held, analysis::Answers &answers) {
  const analysis::Accesses &accesses = held.accesses();
  const std::string later = analysis::DependenceRelation::distance(held.loop) + " > 0";
  return llvm::any_of(accesses.all, [&](const Access &read) {
    if (read.writes || !isStore(*read.stmt) || arrayOf(read.stmt->target) != read.array() ||
        read.load == read.stmt->target || !read.context.isInside(held.loop))
      return false;
    const Access &write = *llvm::find_if(
        accesses.all, [&](const Access &other) { return other.writes && other.stmt == read.stmt; });
    const analysis::DependenceRelation relation(accesses, write, read);
    return !relation.noneWith(later, answers) && !relation.conditionForNoneWith(later);
  });
}

Replacement distributed(const NestPtr &nest, const HeldBack &held, analysis::Answers &answers) {
  Graph graph(nest, held, answers);
  Nests parts = graph.parts();
  if (parts.size() < 2 || !held.isBeatenBy(parts))
    return std::nullopt;
  const Expr condition = binary(Op::Or, unary(Op::Not, nest->guard), graph.condition);
  OrRefusal<Premises> premises =
      premisesOfReordering(held.nest, {&held.loop}, condition, held.site, held.context);
  if (std::holds_alternative<Refusal>(premises))
    return std::nullopt;
  const bool assumes = graph.condition != boolean(true);
  // If a check fails, the loops within may still have sites of their own.
  held.site.isDoubtful = held.site.isDoubtful || !std::get<Premises>(premises).checks.empty();
  for (NestPtr &part : parts) {
    Nest own = *part;
    renewCounters(own.body);
    renewLabels(own.body);
    if (nest == held.nest)
      own.remarks.emplace_back("its statements run as separate loops");
    if (assumes)
      own.remarks.push_back("if " + describeCheck(graph.condition) + " finds that it reads ahead");
    part = share(std::move(own));
  }
  return Proved(std::move(parts), std::get<Premises>(std::move(premises)));
}

} // namespace

Replacement reordered(const HeldBack &held) {
  analysis::Answers answers;
  const NestPtr nest =
      held.maySplit() && !storesInUncountedLoop(held.nest->body) && !hasRecurrence(held, answers)
          ? withScalarsInCells(held)
          : nullptr;
  if (!nest)
    return std::nullopt;
  Replacement found = distributed(nest, held, answers);
  const analysis::Accesses &accesses = held.context.analyses.accesses(nest);
  const analysis::Precedence precedence(nest->body, accesses, answers);
  for (const auto overwriting : {Overwriting::ByLaterIterations, Overwriting::ByOtherStatementsToo})
    if (const NestPtr kept =
            found ? nullptr
                  : withReadsKept(*nest, accesses, precedence, overwriting, held.mayAssume))
      found = distributed(kept, held, answers);
  return found;
}

Outcome reorderStatements(SiteIR site, Context &context) {
  return replaceHeldBack(site, context, reordered);
}

} // namespace looplift::transform
