#include "transform/scans/Cursors.h"

#include "analysis/Accesses.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::transform::scans {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Accesses;
using Kind = Stmt::Kind;

/// No step is taken for greater.
constexpr std::int64_t LongestStep = 1 << 20;

/// The step, and what it is at least because of a `max` in it.
std::vector<Polynomial> floorsOf(const Polynomial &step) {
  std::vector<Polynomial> floors{step};
  for (const auto &[monomial, coefficient] : step.terms())
    if (monomial.size() == 1 && monomial[0]->op == Op::Max && isSigned(monomial[0]->type) &&
        coefficient > 0)
      for (const Expr side : monomial[0]->operands)
        floors.push_back(step +
                         ((polynomialOf(side) - Polynomial::atom(monomial[0])) * coefficient));
  return floors;
}

/// The least and the greatest that it can be, if it only chooses among small numbers.
std::optional<std::pair<std::int64_t, std::int64_t>> rangeOf(const Polynomial &step) {
  std::pair<std::int64_t, std::int64_t> range;
  for (const auto &[monomial, coefficient] : step.terms()) {
    const Expr atom = monomial.size() == 1 ? monomial[0] : Expr();
    std::optional<std::int64_t> a = 1;
    std::optional<std::int64_t> b = monomial.empty() ? 1 : 0;
    if (atom && atom->op == Op::Select && atom->type != Type::Bool)
      std::tie(a, b) = std::pair(asInteger(atom[1]), asInteger(atom[2]));
    else if (!monomial.empty() && (!atom || atom->type != Type::Bool))
      return std::nullopt;
    const auto isSmall = [](std::int64_t number) {
      return number > -LongestStep && number < LongestStep;
    };
    if (!a || !b || !isSmall(*a) || !isSmall(*b) || !isSmall(coefficient))
      return std::nullopt;
    range.first += std::min(*a * coefficient, *b * coefficient);
    range.second += std::max(*a * coefficient, *b * coefficient);
  }
  return range;
}

bool neverNegative(const Polynomial &step) {
  return llvm::any_of(floorsOf(step), [](const Polynomial &floor) {
    const auto range = rangeOf(floor);
    return range && range->first >= 0;
  });
}

/// Follows the cursor through one iteration. Distances count in its direction.
class Walker {
public:
  /// Where the cursor stands when a statement starts.
  struct Place {
    /// The variables that are the cursor plus so much.
    std::map<Expr, Polynomial> offsets;
    /// Those whose values are the same throughout the iteration.
    ExprMap meanings;
    /// How far it has come at least, and how far it is still sure to go: a number, and other steps.
    std::int64_t behind = 0;
    std::int64_t ahead = 0;
    std::vector<Polynomial> further;
  };

  Walker(const Body &iteration, const Accesses &accesses, Expr cursor, std::int64_t direction)
      : direction(direction), accesses(accesses), cursor(cursor),
        assigned(effectsOf(iteration).assigned) {
    Place start{{{cursor, 0}}};
    most = walk(iteration, start).most;
  }

  [[nodiscard]] bool isSteady(Expr value) const {
    return !anyOf(value, [&](Expr part) {
      return assigned.contains(part) ||
             (part->op == Op::Load && accesses.written.contains(arrayOf(part)));
    });
  }

  /// With the cursor in place of the variables that follow it.
  [[nodiscard]] Polynomial inTermsOfCursor(const Polynomial &value, const Place &place) const {
    Polynomial result = value;
    for (const auto &[follower, offset] : place.offsets)
      result += (Polynomial::atom(cursor) + offset - Polynomial::atom(follower)) *
                value.coefficient({follower});
    return polynomialOf(substitute(result.toExpr(), place.meanings));
  }

  std::int64_t direction;
  bool isLost = false;
  std::map<const Stmt *, Place> places;
  /// The steps that may go backwards.
  std::map<const Stmt *, Polynomial> doubtful;
  /// The furthest that an iteration takes it, if that is known.
  std::optional<std::int64_t> most;

private:
  struct Walked {
    /// The statements whose iteration is sure to reach the end of the list.
    std::vector<const Stmt *> open;
    std::optional<std::int64_t> most = 0;
  };

  /// How far the value lies from the cursor, if it moves with it.
  [[nodiscard]] std::optional<Polynomial> offsetOf(Expr value, const Place &place) const {
    if (value->type != cursor->type)
      return std::nullopt;
    const auto neverWraps = [&](Expr part, const Polynomial &) { return part == value; };
    const Polynomial offset =
        inTermsOfCursor(polynomialOf(value, neverWraps), place) - Polynomial::atom(cursor);
    return analysis::uses(offset, cursor) ? std::nullopt : std::optional(offset);
  }

  void step(const Stmt &stmt, Place &place, Walked &walked) {
    const std::optional<Polynomial> offset = offsetOf(stmt.value, place);
    const Polynomial forward = offset.value_or(0) * direction;
    const auto range = rangeOf(forward);
    isLost = isLost || !offset || (range && range->first < 0);
    const bool steady = isSteady(forward.toExpr());
    if (!neverNegative(forward))
      doubtful[&stmt] = forward;
    const std::int64_t least = range ? std::max<std::int64_t>(range->first, 0) : 0;
    place.behind += least;
    for (const Stmt *earlier : walked.open) {
      places[earlier].ahead += least;
      if (!range && steady)
        llvm::append_range(places[earlier].further, floorsOf(forward));
    }
    walked.most = walked.most && range ? std::optional(*walked.most + range->second) : std::nullopt;
    for (auto &[follower, distance] : place.offsets)
      distance = distance - offset.value_or(0);
    if (!steady)
      place.offsets.clear();
    place.offsets[cursor] = 0;
  }

  void forget(const ExprSet &changed, Place &place) const {
    const auto isChanged = [&](const auto &entry) { return changed.contains(entry.first); };
    std::erase_if(place.meanings, isChanged);
    std::erase_if(place.offsets, [&](const auto &entry) {
      return entry.first != cursor && (isChanged(entry) || changed.contains(cursor));
    });
  }

  void assignOther(const Stmt &stmt, Place &place) const {
    const std::optional<Polynomial> offset = offsetOf(stmt.value, place);
    const Expr meaning = substitute(stmt.value, place.meanings);
    forget({stmt.target}, place);
    if (offset && isSteady(offset->toExpr()))
      place.offsets[stmt.target] = *offset;
    else if (isInteger(meaning->type) && isSteady(meaning))
      place.meanings[stmt.target] = meaning;
  }

  void descend(const Stmt &stmt, Place &place, Walked &walked) {
    const Effects effects = effectsOf(stmt);
    if (isLoop(stmt))
      forget(effects.assigned, place);
    std::optional<std::int64_t> longest = 0;
    for (const Body *arm : {&stmt.body, &stmt.otherwise}) {
      Place inside = place;
      const Walked inner = walk(*arm, inside);
      llvm::append_range(walked.open, inner.open);
      longest =
          longest && inner.most ? std::optional(std::max(*longest, *inner.most)) : std::nullopt;
    }
    if (isLoop(stmt) && longest != 0) {
      const auto trips = stmt.kind == Kind::For ? asInteger(tripCount(stmt)) : std::nullopt;
      longest = longest && trips && *trips < LongestStep && *longest < LongestStep
                    ? std::optional(*longest * *trips)
                    : std::nullopt;
    }
    walked.most = walked.most && longest ? std::optional(*walked.most + *longest) : std::nullopt;
    forget(effects.assigned, place);
    if (!effects.left.empty())
      walked.open.clear();
  }

  Walked walk(const Body &list, Place &place) {
    Walked walked;
    for (const Stmt &stmt : list) {
      places[&stmt] = place;
      walked.open.push_back(&stmt);
      if (stmt.kind == Kind::Assign && stmt.target == cursor)
        step(stmt, place, walked);
      else if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable)
        assignOther(stmt, place);
      else
        descend(stmt, place, walked);
    }
    return walked;
  }

  const Accesses &accesses;
  Expr cursor;
  ExprSet assigned;
};

Walker walkOf(const Body &iteration, const Accesses &accesses, Expr cursor) {
  Walker down(iteration, accesses, cursor, -1);
  return down.doubtful.empty() ? down : Walker(iteration, accesses, cursor, 1);
}

class Follower {
public:
  Follower(const Nest &nest, const Carried &carried, const Band &band)
      : nest(nest), band(band), cursor(carried.variable), accesses(nest.body),
        walker(walkOf(band.iterationIn(nest.body), accesses, cursor)) {
    if (walker.most && walker.doubtful.empty() && !hasLoad(carried.entry))
      entry = polynomialOf(carried.entry);
  }

  Body run(const SiteIR &site, Stretches &found) const {
    // Only an unsigned counter of 32 bits comes round again.
    const bool mayWrap = cursor->type == Type::U32;
    if (walker.isLost || (mayWrap && !entry))
      return nest.body;
    if (mayWrap)
      found.premises.require(fitsIn(Type::U32, furthest().toExpr()), Check::Risk::Unbounded);
    for (const Array &array : accesses.written)
      for (std::size_t at = 0; at < bufferOf(accesses.to(array)[0]->load).rank(); ++at)
        if (!found.apart.contains(array))
          findStretches(array, at, found);
    // A list may have far less room than the loop has iterations.
    const auto hasEnd = [&](const Array &array) {
      return (array.tables.empty() && site.objects.contains(array.root)) ||
             found.ahead.contains(array);
    };
    return expanded(nest.body, [&](const Stmt &original, Stmt stmt) {
      Body body;
      if (const auto step = walker.doubtful.find(&original);
          step != walker.doubtful.end() && !found.apart.empty())
        body.push_back(
            require(binary(Op::GreaterEqual, step->second.toExpr(), constant(0)), stmt.where));
      if (isStore(stmt))
        loadCellsAhead(stmt, found, body);
      if (const auto place = walker.places.find(&original); entry && place != walker.places.end())
        clampSubscripts(stmt, place->second, hasEnd);
      body.push_back(std::move(stmt));
      return body;
    });
  }

private:
  /// A subscript, with the sign that makes it grow with the cursor, lies from `scale` times the
  /// iteration's start plus `low` to that times its end plus `top`.
  struct Reach {
    std::int64_t factor;
    Polynomial low;
    Polynomial top;
  };

  [[nodiscard]] Polynomial furthest() const {
    return *entry + (polynomialOf(band.count) * (*walker.most * walker.direction));
  }

  [[nodiscard]] std::int64_t signOf(std::int64_t factor) const {
    return factor * walker.direction > 0 ? 1 : -1;
  }

  /// Over the loops within the iteration.
  [[nodiscard]] Polynomial extreme(Polynomial value, const Access &access, bool greatest) const {
    for (const Stmt *loop :
         llvm::reverse(llvm::drop_begin(access.context.loops, band.loops.size()))) {
      const std::int64_t factor = value.coefficient({loop->target});
      const Polynomial end = (factor * loop->step > 0) == greatest
                                 ? polynomialOf(loop->limit) - (loop->step > 0 ? 1 : -1)
                                 : polynomialOf(loop->value);
      const Polynomial meant =
          polynomialOf(substitute(end.toExpr(), walker.places.at(loop).meanings));
      if (walker.isSteady(meant.toExpr()))
        value += (meant - Polynomial::atom(loop->target)) * factor;
    }
    return value;
  }

  [[nodiscard]] std::optional<Reach> reachOf(const Access &access, std::size_t at) const {
    const Walker::Place &place = walker.places.at(access.stmt);
    const Polynomial subscript = walker.inTermsOfCursor(access.subscripts[at], place);
    const std::int64_t factor = subscript.coefficient({cursor});
    if (factor == 0 || (at + 1 == access.subscripts.size() && access.width() > 1))
      return std::nullopt;
    const Polynomial rest = (subscript - (Polynomial::atom(cursor) * factor)) * signOf(factor);
    const std::int64_t scale = std::abs(factor);
    Reach reach{factor, extreme(rest, access, false) + (scale * place.behind),
                extreme(rest, access, true) - (scale * place.ahead)};
    for (const Polynomial &step : place.further)
      if (accesses.varies(reach.top) && !accesses.varies(reach.top - (step * scale)))
        reach.top = reach.top - (step * scale);
    return accesses.varies(reach.low) || accesses.varies(reach.top) ? std::nullopt
                                                                    : std::optional(reach);
  }

  /// What makes the access lie beyond all that earlier iterations have at the cursor, or null.
  [[nodiscard]] Expr liesAhead(const Access &access, std::size_t at, const Reach &reach) const {
    const Stmt &loop = *band.loops[0];
    const Polynomial subscript = access.subscripts[at] * signOf(reach.factor);
    const std::int64_t factor = subscript.coefficient({loop.target});
    const std::int64_t scale = std::abs(reach.factor);
    // The cell must still be known by its spelling once scans have replaced what is carried.
    const bool isPure = llvm::all_of(access.subscripts,
                                     [&](const Polynomial &one) { return accesses.isPure(one); });
    if (!entry || !isPure || band.loops.size() > 1 ||
        accesses.soleCounter(subscript) != loop.target || factor * loop.step < scale * *walker.most)
      return {};
    const Polynomial first =
        subscript + ((polynomialOf(loop.value) - Polynomial::atom(loop.target)) * factor);
    return binary(Op::Greater, first.toExpr(),
                  ((*entry * (scale * walker.direction)) + reach.top).toExpr());
  }

  void findStretches(const Array &array, std::size_t at, Stretches &found) const {
    std::vector<Reach> reaches;
    std::vector<const Access *> others;
    for (const Access *access : accesses.to(array))
      if (const std::optional<Reach> reach = reachOf(*access, at))
        reaches.push_back(*reach);
      else
        others.push_back(access);
    Expr staysBehind = boolean(!reaches.empty());
    for (const Reach &one : reaches) {
      for (const Reach &other : reaches)
        if (one.factor != other.factor || (one.top - other.low).asConstant().value_or(0) >= 0)
          return;
      for (const Access *access : others)
        if (const Expr condition = liesAhead(*access, at, one))
          staysBehind = bothOf(staysBehind, condition);
        else
          return;
    }
    if (llvm::is_contained(conjunctsOf(staysBehind), boolean(false)))
      return;
    found.apart.insert(array);
    found.premises.require(binary(Op::Or, unary(Op::Not, nest.guard), staysBehind),
                           Check::Risk::Dependent);
    for (const Access *access : others)
      found.ahead[array].insert(access->load);
  }

  static void loadCellsAhead(Stmt &store, const Stretches &found, Body &into) {
    store.value = rewrite(store.value, [&](Expr part) {
      if (part->op == Op::Select || part->op == Op::And || part->op == Op::Or)
        return part;
      const auto cells = part->op == Op::Load ? found.ahead.find(arrayOf(part)) : found.ahead.end();
      if (cells == found.ahead.end() || !cells->second.contains(part))
        return Expr();
      into.push_back(
          assign(variable(arrayOf(part).name() + "_old", part->type), part, store.where));
      return into.back().target;
    });
  }

  void clampSubscripts(Stmt &stmt, const Walker::Place &place,
                       llvm::function_ref<bool(const Array &)> hasEnd) const {
    const std::int64_t direction = walker.direction;
    const auto clamped = [&](Expr atom) {
      const auto offset = place.offsets.find(atom);
      if (offset == place.offsets.end() || accesses.varies(offset->second))
        return atom;
      Expr low = (*entry + offset->second + (direction * place.behind)).toExpr();
      Expr high = (furthest() + offset->second - (direction * place.ahead)).toExpr();
      if (direction < 0)
        std::swap(low, high);
      return binary(Op::Min, binary(Op::Max, convert(Type::I64, atom), low), high);
    };
    Body head{{.kind = stmt.kind, .target = stmt.target, .value = stmt.value, .limit = stmt.limit}};
    replaceLoads(head, [&](Expr old) {
      std::vector<Polynomial> subscripts = subscriptsOf(old);
      for (Polynomial &subscript : subscripts)
        subscript = subscript.withAtoms(clamped);
      return subscripts == subscriptsOf(old) || !hasEnd(arrayOf(old))
                 ? Expr()
                 : load(old->type, cell(bufferOf(old), subscripts, provenanceOf(old)));
    });
    std::tie(stmt.target, stmt.value, stmt.limit) = {head[0].target, head[0].value, head[0].limit};
  }

  const Nest &nest;
  const Band &band;
  Expr cursor;
  Accesses accesses;
  Walker walker;
  /// If the host knows where the cursor starts, and how far it can go.
  std::optional<Polynomial> entry;
};

} // namespace

Stretches followCursor(Nest &nest, const Carried &cursor, const Band &band, const SiteIR &site) {
  Stretches found;
  if (sizeOf(cursor.variable->type) >= 4 && !cursor.classes)
    nest.body = Follower(nest, cursor, band).run(site, found);
  return found;
}

} // namespace looplift::transform::scans
