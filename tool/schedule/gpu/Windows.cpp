// Makes threads test the cells of each array whose footprint is a guess.
//   v[p] += field[c] + field[c + 1];      unless field[c] to field[c + 1] are in its window, fail
// It takes the threads' code as all other passes have left it, and trusts none of them: every
// access to such an array is tested.
#include "analysis/Ends.h"
#include "ir/site/Guesses.h"
#include "transform/Pass.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using transform::Context;
using transform::Outcome;
using Kind = Stmt::Kind;

/// Cells that are used under one condition, and whose subscripts differ by constants.
struct Cluster {
  /// The least and the greatest constant.
  using Offsets = std::pair<std::int64_t, std::int64_t>;

  Cluster(Expr load, Expr guard) : load(load), guard(guard), indices(subscriptsOf(load)) {
    indices.resize(bufferOf(load).rows);
    indices.push_back(byteOf(load));
    for (Polynomial &index : indices) {
      const std::int64_t offset = index.coefficient({});
      offsets.emplace_back(offset, offset);
      index += -offset;
    }
    offsets.back().second += sizeOf(load->type) - 1;
  }

  [[nodiscard]] bool isLike(const Cluster &other) const {
    return arrayOf(load) == arrayOf(other.load) && indices == other.indices;
  }

  [[nodiscard]] bool covers(const Cluster &other) const {
    return isLike(other) && bothOf(other.guard, guard) == other.guard &&
           std::ranges::equal(offsets, other.offsets, [](Offsets mine, Offsets theirs) {
             return mine.first <= theirs.first && theirs.second <= mine.second;
           });
  }

  [[nodiscard]] bool mayChangeIn(const Stmt &stmt) const {
    const auto changes = [&](Expr part) { return analysis::mayChange(stmt, part); };
    return changes(guard) ||
           llvm::any_of(indices, [&](const Polynomial &index) { return index.hasAtom(changes); });
  }

  void add(const Cluster &other) {
    for (auto [mine, theirs] : llvm::zip(offsets, other.offsets))
      mine = {std::min(mine.first, theirs.first), std::max(mine.second, theirs.second)};
  }

  /// Of one byte.
  [[nodiscard]] Expr corner(std::int64_t Offsets::*end) const {
    std::vector<Polynomial> subscripts = subscriptsOf(load);
    for (std::size_t row = 0; row + 1 < indices.size(); ++row)
      subscripts[row] = indices[row] + offsets[row].*end;
    subscripts.back() += offsets.back().*end - byteOf(load).coefficient({});
    return ir::load(Type::U8, cell(bufferOf(load), subscripts));
  }

  [[nodiscard]] Stmt test(const Location &where) const {
    const Stmt visit{.kind = Kind::Visit,
                     .target = corner(&Offsets::first),
                     .value = boolean(false),
                     .limit = corner(&Offsets::second),
                     .where = where};
    return guard == boolean(true) ? visit : branch(guard, {visit}, {}, where);
  }

  Expr load;
  Expr guard;
  /// One for each table and one of bytes, without their constants.
  std::vector<Polynomial> indices;
  std::vector<Offsets> offsets;
};

class Tester {
public:
  explicit Tester(const std::set<Array> &guessed) : guessed(guessed) {}

  /// `tested` have passed their tests, and their subscripts have not changed since.
  Body run(const Body &body, std::vector<Cluster> tested) const {
    Body result;
    // The tests that the statements to come are sure to follow, and so may widen.
    std::vector<std::pair<Cluster, std::size_t>> open;
    for (const Stmt &stmt : body) {
      std::vector<Cluster> used;
      for (const Expr root : {stmt.value, stmt.limit, stmt.target})
        if (root)
          collect(root, boolean(true), used);
      for (const Cluster &cells : used) {
        if (llvm::any_of(tested, [&](const Cluster &known) { return known.covers(cells); }))
          continue;
        auto same = llvm::find_if(open, [&](const auto &entry) {
          return entry.first.isLike(cells) && entry.first.guard == cells.guard;
        });
        if (same == open.end()) {
          same = open.emplace(same, cells, result.size());
          result.emplace_back();
        }
        same->first.add(cells);
        result[same->second] = same->first.test(stmt.where);
        tested.push_back(same->first);
      }
      const auto isOutdated = [&](const Cluster &cells) { return cells.mayChangeIn(stmt); };
      const std::vector<Cluster> before = tested;
      std::erase_if(tested, isOutdated);
      std::erase_if(open, [&](const auto &entry) {
        return !goesStraightOn(stmt) || isOutdated(entry.first);
      });
      Stmt copy = stmt;
      copy.body = run(stmt.body, stmt.kind == Kind::If ? before : tested);
      copy.otherwise = run(stmt.otherwise, before);
      if (stmt.kind == Kind::For)
        append(result, takeLinearTests(copy));
      result.push_back(std::move(copy));
    }
    return result;
  }

private:
  static bool goesStraightOn(const Stmt &stmt) {
    return !hasLoop(stmt) && !hasRequire({stmt}) && effectsOf(stmt).left.empty();
  }

  /// In the order in which they must be tested: what a subscript loads comes first.
  void collect(Expr root, Expr guard, std::vector<Cluster> &into) const {
    explore(root, [&](Expr part) {
      if (part->op == Op::Load) {
        collectCells(part->type, part[0], guard, into);
        return false;
      }
      if ((part->op != Op::Select && part->op != Op::And && part->op != Op::Or) || !hasLoad(part))
        return true;
      collect(part[0], guard, into);
      const Expr negated = unary(Op::Not, part[0]);
      collect(part[1], bothOf(guard, part->op == Op::Or ? negated : part[0]), into);
      if (part->op == Op::Select)
        collect(part[2], bothOf(guard, negated), into);
      return false;
    });
  }

  void collectCells(Type type, Expr address, Expr guard, std::vector<Cluster> &into) const {
    if (address->op == Op::Select) {
      collect(address[0], guard, into);
      collectCells(type, address[1], bothOf(guard, address[0]), into);
      collectCells(type, address[2], bothOf(guard, unary(Op::Not, address[0])), into);
      return;
    }
    for (const Expr subscript : std::span(address->operands).first(bufferOf(address).rank()))
      collect(subscript, guard, into);
    if (guessed.contains(arrayOf(address)))
      into.emplace_back(load(type, address), guard);
  }

  /// Takes out of a loop the tests that its ends settle. One that loads stays behind any that
  /// stays.
  static Body takeLinearTests(Stmt &loop) {
    const auto isLinear = [&](const Stmt &test) {
      return isWindowTest(test) &&
             llvm::all_of(Cluster(test.target, {}).indices, [&](const Polynomial &index) {
               return analysis::isLinearIn(index.toExpr(), loop.target);
             });
    };
    if (!effectsOf(loop.body).left.empty())
      return {};
    Body taken;
    Body kept;
    for (const Stmt &stmt : loop.body) {
      const std::optional<Body> ends =
          windowsOf({stmt}).empty() || hasRequire(kept) || (!windowsOf(kept).empty() && loads(stmt))
              ? std::nullopt
              : analysis::atEnds(stmt, loop, isLinear);
      append(ends ? taken : kept, ends.value_or(Body{stmt}));
    }
    loop.body = std::move(kept);
    return taken.empty() ? taken : Body{branch(withinLimit(loop, loop.value), std::move(taken))};
  }

  static bool loads(const Stmt &test) {
    bool found = false;
    forEachStmt(test, [&](const Stmt &stmt) {
      found = found || (stmt.kind == Kind::Visit ? hasLoad(stmt.target[0])
                                                 : stmt.value && hasLoad(stmt.value));
    });
    return found;
  }

  const std::set<Array> &guessed;
};

void remarkOn(Box &box, const std::set<Array> &guessed) {
  for (NestPtr &nest : box.nests) {
    std::set<std::string> names;
    for (const Buffer *buffer : buffersOf(nest->body))
      if (guessed.contains(buffer->array))
        names.insert(buffer->array.name());
    if (names.empty())
      continue;
    Nest remarked = *nest;
    remarked.remarks.push_back(
        fmt::format("threads test their subscripts of '{}'", fmt::join(names, "', '")));
    nest = share(std::move(remarked));
  }
}

} // namespace

Outcome testWindows(SiteIR site, Context & /*context*/) {
  const std::set<Array> guessed = guessedArrays(site);
  if (guessed.empty())
    return site;
  const bool isSeldom = seldomGuesses(site);
  for (Launch &launch : site.launches) {
    // What the runtime does with a hint cannot be undone. It takes hints only with 32-bit indices.
    if (!isSeldom)
      launch.hints = {};
    for (Box &box : launch.boxes)
      for (Section &section : box.code)
        section.body = launch.waves ? section.body : Tester(guessed).run(section.body, {});
    // A tuned kernel has no tests. It needs 32-bit indices, unless it is that of teams.
    std::erase_if(launch.variants, [&](const Variant &variant) {
      const auto *tiles = std::get_if<CellTiles>(&variant);
      return (tiles && tiles->hasEpilogue) ||
             (hasWindows(launch) && (!isSeldom || std::holds_alternative<Teams>(variant)));
    });
    if (!isSeldom)
      for (Box &box : launch.boxes)
        remarkOn(box, guessed);
  }
  return site;
}

} // namespace looplift::gpu
