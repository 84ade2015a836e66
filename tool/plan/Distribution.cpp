#include "plan/Distribution.h"

#include "analysis/Dependences.h"
#include "ir/Address.h"
#include "ir/Liveness.h"
#include "normalize/Normalize.h"
#include "plan/Replay.h"
#include "plan/Untile.h"

#include <algorithm>
#include <limits>

namespace looplift::plan {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// Loops shorter than this are not worth a nest of their own.
constexpr double ShortLoop = 8;
/// A body with no inner loop is cut only if it is this short, and is serial otherwise.
constexpr std::size_t FewStatements = 4;

template <class List> List &innermostOfBand(List &body) {
  List *list = &body;
  while (list->size() == 1 && list->front().kind == Kind::For)
    list = &list->front().body;
  return *list;
}

/// Only pieces with counters of their own can share a kernel.
void renewCounters(Body &body) {
  ExprMap renewed;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::For)
      renewed[stmt.target] = variable(stmt.target->name, stmt.target->type);
  });
  substitute(body, renewed);
}

/// The statements in the band's body, of which `whole` is the analysis, and where they can be cut.
class Cutter {
public:
  explicit Cutter(const Piece &whole)
      : whole(whole), list(innermostOfBand(whole.part.body)), effects(effectsOf(whole.part.body)),
        stores(whole.part.body, effects.assigned), finals(whole.part.readLater()) {}

  /// Next to a long inner loop, or `anywhere`.
  std::optional<std::pair<Part, Part>> firstCut(bool anywhere) {
    const auto isLong = [](const Stmt &stmt) {
      return stmt.kind == Kind::For && guessTrips(stmt) >= ShortLoop;
    };
    if (&list == &whole.part.body || !effectsOf(list).left.empty() || !boundsAreSteady())
      return std::nullopt;
    for (std::size_t at = 1; at < list.size(); ++at)
      if (anywhere || isLong(list[at - 1]) || isLong(list[at]))
        if (std::optional<std::pair<Part, Part>> halves = cutAt(at))
          return halves;
    return std::nullopt;
  }

private:
  [[nodiscard]] bool boundsAreSteady() const {
    const ExprSet assigned = effectsOf(list).assigned;
    for (const Body *body = &whole.part.body; body != &list; body = &body->front().body)
      for (const Expr bound : operandsOf(body->front()))
        if (stores.disturb(bound) || mentionsAny(bound, assigned))
          return false;
    return true;
  }

  /// The early assignments that the second half can repeat, and what else is assigned early.
  [[nodiscard]] std::pair<Body, ExprSet> repeatable(const Body &early) const {
    ExprSet unknown = effectsOf(list).assigned;
    Body repeated;
    for (const Stmt &stmt : early) {
      if (stmt.kind == Kind::Declare)
        repeated.push_back(stmt);
      if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable &&
          !finals.contains(stmt.target) && !mentionsAny(stmt.value, unknown) &&
          !stores.disturb(stmt.value)) {
        repeated.push_back(stmt);
        unknown.erase(stmt.target);
      } else {
        unknown.merge(effectsOf(stmt).assigned);
      }
    }
    return {repeated, unknown};
  }

  [[nodiscard]] Part half(Body statements) const {
    Part part = whole.part;
    innermostOfBand(part.body) = std::move(statements);
    normalize::removeDeadCode(part.body, finals);
    const ExprSet assigned = effectsOf(part.body).assigned;
    std::erase_if(part.finals, [&](const auto &final) { return !assigned.contains(final.first); });
    return part;
  }

  /// Whether `reader` uses a value that `writer` may have left in one of the variables.
  [[nodiscard]] bool flows(const Body &writer, const Body &reader, const ExprSet &variables) const {
    Body both = reader;
    const Effects written = effectsOf(writer);
    for (const Expr storage : written.assigned)
      both.push_back(declare(storage));
    const Liveness liveness(both, {}, finals);
    const ExprSet assigned = effectsOf(reader).assigned;
    return std::ranges::any_of(written.assigned, [&](Expr storage) {
      return (variables.contains(storage) && liveness.atStart().contains(storage)) ||
             (finals.contains(storage) && assigned.contains(storage));
    });
  }

  std::optional<std::pair<Part, Part>> cutAt(std::size_t at) {
    const auto middle = list.begin() + static_cast<std::ptrdiff_t>(at);
    Body early(list.begin(), middle);
    Body late(middle, list.end());
    auto [repeated, unknown] = repeatable(early);
    if (flows(early, late, unknown) || flows(late, early, effects.assigned))
      return std::nullopt;
    std::set<const Stmt *> first;
    for (auto stmt = list.begin(); stmt != middle; ++stmt)
      forEachStmt(*stmt, [&](const Stmt &inner) { first.insert(&inner); });
    const analysis::Dependences dependences(whole.accesses);
    for (const Body *body = &whole.part.body; body != &list; body = &body->front().body)
      if (!dependences.canSplit(body->front(), first))
        return std::nullopt;
    append(repeated, std::move(late));
    std::pair halves(half(std::move(early)), half(std::move(repeated)));
    if (halves.first.body.empty() || halves.second.body.empty())
      return std::nullopt;
    renewCounters(halves.second.body);
    for (const analysis::Access &access : whole.accesses.all)
      if (!access.writes && !first.contains(access.stmt))
        halves.first.rootsReadByRest.insert(access.array.root);
    return halves;
  }

  const Piece &whole;
  const Body &list;
  Effects effects;
  Stores stores;
  ExprSet finals;
};

/// A refusal is slower than any plan.
double timeOf(const OrRefusal<Pieces> &planned) {
  const auto *pieces = std::get_if<Pieces>(&planned);
  return pieces ? guessTime(pieces->running) : std::numeric_limits<double>::infinity();
}

/// Replays the outer loop's coordinates if that lets it have threads.
OrRefusal<PiecePtr> mapWithReplay(const Part &part, const Division &division,
                                  const Options &options) {
  OrRefusal<PiecePtr> mapped = mapThreads(part, division, options);
  std::optional<Part> replayed = replayCoordinates(part);
  if (!replayed)
    return mapped;
  OrRefusal<PiecePtr> other = mapThreads(std::move(*replayed), division, options);
  const auto *piece = std::get_if<PiecePtr>(&other);
  const bool freed = piece && !(*piece)->solved && (*piece)->isThread((*piece)->part.body.front());
  return freed ? std::move(other) : std::move(mapped);
}

/// Null unless the part has tiles, and their order does not matter.
PiecePtr mapWithoutTiles(const Part &part, const Division &division, const Options &options) {
  std::optional<Untiled> untiled = untile(part);
  if (!untiled)
    return nullptr;
  OrRefusal<PiecePtr> mapped = mapThreads(std::move(untiled->part), division, options);
  auto *piece = std::get_if<PiecePtr>(&mapped);
  if (!piece || (*piece)->solved || (*piece)->needsRank())
    return nullptr;
  for (const Stmt *loop : (*piece)->threads)
    untiled->reordered.erase(loop->target);
  return untiled->reordered.empty() ? std::move(*piece) : nullptr;
}

OrRefusal<Pieces> asOne(const Part &part, const Division &division, const Options &options) {
  OrRefusal<PiecePtr> mapped = mapWithoutTiles(part, division, options);
  if (!std::get<PiecePtr>(mapped))
    mapped = mapWithReplay(part, division, options);
  if (auto *refusal = std::get_if<Refusal>(&mapped))
    return *refusal;
  Pieces pieces;
  pieces.running.push_back(std::get<PiecePtr>(std::move(mapped)));
  return pieces;
}

} // namespace

OrRefusal<Pieces> distribute(const Part &part, const Division &division, const Options &options) {
  OrRefusal<Pieces> one = asOne(part, division, options);
  if (innermostOfBand(part.body).size() < 2 || options.disabled.contains("distribution"))
    return one;
  const auto *mapped = std::get_if<Pieces>(&one);
  const bool poor = !mapped || !mapped->running[0]->scatters.empty();
  auto whole = std::make_unique<Piece>(part);
  const auto halves =
      whole->accesses.refusal
          ? std::nullopt
          : Cutter(*whole).firstCut(poor && innermostOfBand(part.body).size() <= FewStatements);
  if (!halves)
    return one;
  OrRefusal<Pieces> first = distribute(halves->first, division, options);
  OrRefusal<Pieces> second = distribute(halves->second, division, options);
  if (timeOf(first) + timeOf(second) >= timeOf(one))
    return one;
  auto &both = std::get<Pieces>(first);
  std::ranges::move(std::get<Pieces>(second).running, std::back_inserter(both.running));
  std::ranges::move(std::get<Pieces>(second).cut, std::back_inserter(both.cut));
  both.cut.push_back(std::move(whole));
  return first;
}

} // namespace looplift::plan
