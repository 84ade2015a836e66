#include "analysis/Footprints.h"

#include "analysis/Work.h"

#include <llvm/ADT/MapVector.h>

#include <algorithm>

namespace looplift::analysis {
namespace {

using namespace ir;

/// A larger constant in a subscript moves the box, and is no offset of a stencil.
constexpr std::int64_t FurthestOffset = 8;

/// For accesses that differ by constants, and span that many bytes.
bool leaveNoGap(const std::vector<const Access *> &together, std::int64_t width) {
  std::set<std::int64_t> bytes;
  for (const Access *access : together)
    for (int byte = 0; byte < access->width(); ++byte)
      bytes.insert(access->byte.coefficient({}) + byte);
  return std::ssize(bytes) == width;
}

/// The strides in cells, without that of the bytes, if the access is to a whole cell of an array
/// whose cells adjoin.
std::optional<std::vector<Polynomial>> stridesInCells(const Access &access) {
  std::vector<Polynomial> strides = bufferOf(access.load).strides;
  strides.pop_back();
  if (strides.empty() || strides.back() != access.width() || !access.subscripts.back().isZero())
    return std::nullopt;
  for (Polynomial &stride : strides) {
    if (stride.content() % access.width() != 0)
      return std::nullopt;
    stride = stride.dividedBy(access.width());
  }
  return strides;
}

std::int64_t offsetIn(const Variance &variance, const Polynomial &subscript) {
  const std::int64_t offset = subscript.coefficient({});
  return variance.varies(subscript) && offset >= -FurthestOffset && offset <= FurthestOffset
             ? offset
             : 0;
}

/// Whether some row's index is the loop's counter in all the accesses.
bool isPinnedByRow(const Variance &variance, const std::vector<const Access *> &all,
                   const Stmt &loop) {
  for (std::size_t row = 0; row < all[0]->rows().size(); ++row)
    if (variance.soleCounter(all[0]->rows()[row]) == loop.target &&
        std::ranges::all_of(
            all, [&](const Access *other) { return other->rows()[row] == all[0]->rows()[row]; }))
      return true;
  return false;
}

/// Whether it is so much as the nest's own work: it computes with fields, which change in every
/// step, or it repeats a search.
bool isCostly(const Inspector &inspector, const Nest &nest) {
  constexpr double SmallShare = 0.25;
  bool usesFloats = false;
  bool searches = false;
  forEachStmt(inspector.body, [&](const Stmt &stmt) {
    searches = searches || stmt.kind == Stmt::Kind::Loop;
    for (const Expr operand : operandsOf(stmt))
      usesFloats = usesFloats || anyOf(operand, [](Expr part) {
                     return part->op == Op::Load && isFloat(part->type);
                   });
  });
  return usesFloats ||
         (searches && guessOperations(inspector.body) > SmallShare * guessOperations(nest.body));
}

/// Whether it asks for the cells of an access that no interval bounds.
bool isOpen(const Probe &probe) { return probe.access && !probe.traced && !probe.optional; }

} // namespace

std::vector<const Access *> Footprints::footprintOf(const Array &array) {
  if (!sureStores)
    sureStores.emplace(nest.body, accesses);
  return sureStores->footprintOf(array);
}

bool Footprints::needsOldValues(const Array &array) {
  return std::ranges::any_of(footprintOf(array), [](const Access *access) {
    return !access->writes || access->reduces();
  });
}

const Ranges &Footprints::rangesIn(const Context &context) {
  const auto known = std::ranges::find(zones, context, &std::pair<Context, Ranges>::first);
  return known != zones.end()
             ? known->second
             : zones.emplace_back(context, Ranges(accesses, context, variables)).second;
}

Expr Footprints::whenOf(const Ranges &ranges, const ExprSet &nonEmpty) const {
  return binary(Op::And, nest.guard, ranges.mayOccur(nonEmpty));
}

/// The counters within a row, for an access that visits every row of its box and both ends of each.
std::optional<ExprSet> Footprints::countersIfExact(const Access &access) const {
  ExprSet used;
  for (const Polynomial &row : access.rows()) {
    const Expr counter = accesses.soleCounter(row);
    const bool steady = std::ranges::any_of(access.context.loops, [&](const Stmt *loop) {
      return loop->target == counter && std::abs(loop->step * row.coefficient({counter})) == 1;
    });
    if (accesses.varies(row) && (!steady || !used.insert(counter).second))
      return std::nullopt;
  }
  ExprSet inRow;
  for (const auto &[monomial, coefficient] : access.byte.terms()) {
    int varying = 0;
    for (const Expr atom : monomial) {
      if (!accesses.varies(atom))
        continue;
      if (!accesses.isCounter(atom) || used.contains(atom) || ++varying > 1)
        return std::nullopt;
      inRow.insert(atom);
    }
  }
  return inRow;
}

/// Its counters, for an access to whole cells whose every subscript has at most one, of its own.
std::optional<ExprSet> Footprints::countersIfStencil(const Access &access) const {
  const Layout &layout = site.arrays.at(access.array());
  if (!stridesInCells(access) || layout.unit != access.width())
    return std::nullopt;
  ExprSet used;
  for (const Polynomial &subscript : access.subscripts) {
    const Expr counter = accesses.soleCounter(subscript);
    const bool steady = std::ranges::any_of(access.context.loops, [&](const Stmt *loop) {
      return loop->target == counter &&
             std::abs(loop->step * subscript.coefficient({counter})) == 1;
    });
    if (accesses.varies(subscript) && (!steady || !used.insert(counter).second))
      return std::nullopt;
  }
  return used;
}

/// Null if it is not known. All of a vector is too much for a few cells that an inspector can find.
Expr Footprints::sizeOfObject(const Access &access, bool bounded) const {
  const auto object = site.objects.find(access.array().root);
  if (!access.rows().empty() || object == site.objects.end())
    return {};
  if (object->second.bytes)
    return constant(object->second.bytes);
  return bounded ? object->second.capacity : Expr();
}

void Footprints::touch(const Array &array, bool fresh) {
  // The accesses of a stencil are one touch, and so are others that lie a few bytes apart in a row.
  using Key = std::tuple<const Ranges *, bool, bool, std::vector<Polynomial>>;
  llvm::MapVector<Key, std::vector<const Access *>, std::map<Key, unsigned>> groups;
  for (const Access *access : footprintOf(array)) {
    const Ranges &ranges = rangesIn(access->context);
    const bool isStencil = ranges.isBox() && countersIfStencil(*access);
    std::vector<Polynomial> place(access->rows().begin(), access->rows().end());
    place.push_back(access->byte - access->byte.coefficient({}));
    if (isStencil) {
      place = access->subscripts;
      for (Polynomial &subscript : place)
        subscript += -offsetIn(accesses, subscript);
    }
    groups[{&ranges, access->writes, isStencil, std::move(place)}].push_back(access);
  }
  for (const auto &[key, together] : groups)
    std::get<2>(key) ? touchCells(together, fresh) : touchBytes(together, fresh);
}

void Footprints::touchCells(const std::vector<const Access *> &together, bool fresh) {
  const Access &first = *together[0];
  const Ranges &ranges = rangesIn(first.context);
  const std::size_t rank = first.subscripts.size() - 1;
  Touch::Cells cells{.strides = *stridesInCells(first)};
  for (const Polynomial &subscript : std::span(first.subscripts).first(rank))
    cells.box.push_back(*ranges.of(subscript - offsetIn(accesses, subscript)));
  for (const Access *access : together) {
    std::vector<std::int64_t> offset;
    for (const Polynomial &subscript : std::span(access->subscripts).first(rank))
      offset.push_back(offsetIn(accesses, subscript));
    cells.offsets.insert(std::move(offset));
  }
  cells.fills = first.writes && fresh && cells.offsets.size() == 1;
  premises.touches.push_back({.array = first.array(),
                              .when = whenOf(ranges, *countersIfStencil(first)),
                              .writes = first.writes,
                              .certain = true,
                              .shape = std::move(cells)});
}

void Footprints::touchBytes(const std::vector<const Access *> &together, bool fresh) {
  const Access &first = **std::ranges::min_element(
      together, {}, [](const Access *access) { return access->byte.coefficient({}); });
  std::int64_t width = 0;
  for (const Access *access : together)
    width = std::max(width, (access->byte - first.byte).coefficient({}) + access->width());

  const Ranges &ranges = rangesIn(first.context);
  const std::optional<ExprSet> inRow = ranges.isBox() ? countersIfExact(first) : std::nullopt;
  const std::optional<Interval> starts = ranges.of(first.byte);
  bool certain = inRow.has_value();
  bool bounded = starts.has_value();
  Touch::Bytes shape{.bytes = starts.value_or(Interval()).bytes(width)};
  for (const Polynomial &row : first.rows()) {
    const std::optional<Interval> indices = ranges.of(row);
    bounded = bounded && indices;
    shape.rows.push_back(indices.value_or(Interval()));
  }
  const auto wholeOf = [](Expr size) {
    return Interval::between(constant(0), binary(Op::Subtract, size, constant(1)));
  };
  if (const Expr size = sizeOfObject(first, bounded); size && !certain) {
    shape.bytes = bounded ? shape.bytes.overlap(wholeOf(size)) : wholeOf(size);
    certain = bounded = true;
  }

  // Distinct threads write distinct cells, so as many threads as cells leave no gap.
  if (inRow && first.writes && fresh && leaveNoGap(together, width)) {
    Expr count = constant(width);
    for (const Stmt *loop : first.context.loops)
      if (count && inRow->contains(loop->target))
        count = loop->isParallel() && std::abs(loop->step) == 1
                    ? binary(Op::Multiply, count, ranges.ofCounter(loop->target).size())
                    : Expr();
    shape.fills = count ? binary(Op::Equal, count, shape.bytes.size()) : Expr();
  }

  if (!certain)
    for (const Access *access : together)
      probes.push_back({.at = access, .access = access, .optional = bounded});
  if (bounded) {
    premises.touches.push_back(
        {first.array(), whenOf(ranges), first.writes, certain, !certain, std::move(shape)});
    return;
  }
  // Later waves would go on from what a failed thread has left.
  if (parallelLoopsOf(nest).empty() && hasLoop(nest.body))
    return;
  const Expr capacity = sizeOfObject(first, true);
  if (!starts)
    shape.bytes = capacity ? wholeOf(capacity) : Interval();
  shape.fills = {};
  standIns.push_back({.array = first.array(),
                      .when = whenOf(ranges),
                      .writes = first.writes,
                      .certain = static_cast<bool>(capacity),
                      .shape = std::move(shape),
                      .guessed = !capacity});
}

Requires Footprints::checkObligations(const std::optional<Loops> &threads) {
  Requires left =
      threads ? findThreadChecks(accesses, site, hasEffect(effectsOf(nest.body))) : Requires();
  std::vector<Probe> unproved;
  std::vector<Probe> either;
  for (const Obligation &obligation : accesses.obligations) {
    if (isRequire(obligation) && left.contains(obligation.stmt))
      continue;
    const Ranges &ranges = rangesIn(obligation.context);
    // Outside one of those loops it would go untested when that is empty.
    const bool hasThreads =
        threads && isRequire(obligation) && llvm::all_of(*threads, [&](const Stmt *loop) {
          return obligation.context.isInside(*loop);
        });
    if (const Expr proof = obligation.provable ? ranges.always(obligation.provable) : Expr())
      premises.require(binary(Op::Or, unary(Op::Not, whenOf(ranges)), proof),
                       Check::Risk::Unbounded);
    else
      (hasThreads ? either : unproved)
          .push_back({.at = &obligation, .value = obligation.condition});
  }
  const bool inspects = !unproved.empty() || !llvm::all_of(probes, std::mem_fn(&Probe::optional));
  if (!either.empty() && left.empty() && suitInspector(either, inspects, nest, accesses, site))
    llvm::append_range(unproved, either);
  else
    for (const Probe &probe : either)
      left.insert(probe.at->stmt);
  // An inspector must not follow a subscript before it knows that it is the program's.
  probes.insert(probes.begin(), unproved.begin(), unproved.end());
  return left;
}

Interval Footprints::valuesOf(const Polynomial &value, const Occurrence &at,
                              const std::string &name) {
  const Ranges &ranges = rangesIn(at.context);
  if (const std::optional<Interval> values = ranges.of(value))
    return values->onlyIf(whenOf(ranges));
  return inspect(value, at, name);
}

Interval Footprints::inspect(const Polynomial &value, const Occurrence &at,
                             const std::string &name) {
  probes.push_back({.at = &at, .slot = Interval::variable(name), .value = value.toExpr()});
  return *probes.back().slot;
}

void Footprints::checkDistinctCells(const Loops &loops, const std::set<Array> &listed) {
  for (const Array &array : accesses.written) {
    if (nest.owners.arrays.contains(array))
      continue;
    const std::vector<const Access *> all = accesses.to(array);
    if (listed.contains(array)) {
      claimCells(all, *loops[0]);
      continue;
    }
    // Each iteration's copy is laid out as the original is, whatever its subscripts do.
    const bool isCopy =
        array.space == Space::Scratch && std::ranges::all_of(loops, [&](const Stmt *loop) {
          return isPinnedByRow(accesses, all, *loop);
        });
    if (!isCopy && !std::ranges::any_of(all, &Access::reduces))
      checkStrides(all);
  }
}

void Footprints::claimCells(const std::vector<const Access *> &all, const Stmt &loop) {
  for (const Access *access : all) {
    const Stmt claim{.kind = Stmt::Kind::Visit,
                     .target =
                         load(access->load->type, cell(bufferOf(access->load), access->subscripts)),
                     .value = boolean(access->writes),
                     .limit = convert(Type::I64, loop.target)};
    probes.push_back(
        {.at = access, .access = access, .traced = &claims.emplace_back(access, claim)});
  }
}

Footprints::RowTests Footprints::assumeDistinctCells(const Loops &loops) {
  testers = loops;
  checkDistinctCells(loops);
  return std::move(rowTests);
}

Interval Footprints::assumeWithin(const Polynomial &length, const Polynomial &subscript,
                                  const Access &access) {
  Expr holds = binary(Op::And, binary(Op::GreaterEqual, subscript.toExpr(), constant(0)),
                      binary(Op::Less, subscript.toExpr(), length.toExpr()));
  for (const Expr guard : llvm::reverse(access.guards))
    holds = binary(Op::Or, unary(Op::Not, guard), holds);
  if (std::vector<Expr> &tests = rowTests[access.stmt]; !llvm::is_contained(tests, holds))
    tests.push_back(holds);
  return Interval::between(constant(0), (length - 1).toExpr());
}

void Footprints::checkStrides(const std::vector<const Access *> &all) {
  std::vector<Polynomial> strides = bufferOf(all[0]->load).strides;
  const bool membersFit = std::ranges::all_of(all, [&](const Access *access) {
    const std::int64_t member = access->subscripts.back().asConstant().value_or(-1);
    return member >= 0 && member + access->width() <= strides[0].asConstant().value_or(0);
  });
  if (strides.size() == 1 || (strides.size() == 2 && membersFit))
    return;
  const bool inCells = std::ranges::all_of(
      all, [](const Access *access) { return stridesInCells(*access).has_value(); });
  if (inCells)
    strides = *stridesInCells(*all[0]);

  // With one context, its condition can stand in front of the check.
  const bool together = std::ranges::all_of(
      all, [&](const Access *access) { return access->context == all[0]->context; });
  ExprSet nonEmpty;
  std::vector<Interval> box;
  for (std::size_t at = all[0]->rows().size(); box.size() < strides.size(); ++at) {
    const auto isUnbounded = [&](const Access *access) {
      return !rangesIn(access->context).of(access->subscripts[at]);
    };
    // Nothing lies outside the outermost subscript, so it need not be known.
    if (box.empty() && std::ranges::any_of(all, isUnbounded)) {
      box.emplace_back();
      continue;
    }
    std::set<Interval> parts;
    for (const Access *access : all) {
      const Polynomial &subscript = access->subscripts[at];
      if (const std::int64_t step = strides[box.size()].asConstant().value_or(0);
          !testers.empty() && access->context.isInside(*testers.back()) &&
          access->stmt->kind != Stmt::Kind::Reduce && isUnbounded(access) &&
          at + 1 < access->subscripts.size() && step > 0 &&
          strides[box.size() - 1].content() % step == 0) {
        parts.insert(assumeWithin(strides[box.size() - 1].dividedBy(step), subscript, *access));
        continue;
      }
      const Interval values = together && !isUnbounded(access)
                                  ? *rangesIn(access->context).of(subscript)
                                  : valuesOf(subscript, *access, access->array().name() + "_span");
      parts.insert(values.bytes(at + 1 == access->subscripts.size() ? access->width() : 1));
      if (const Expr counter = accesses.soleCounter(subscript))
        nonEmpty.insert(counter);
    }
    box.push_back(Interval::none());
    for (const Interval &part : parts)
      box.back() = box.back().hull(part);
  }
  const Expr when = together ? whenOf(rangesIn(all[0]->context), nonEmpty) : boolean(true);
  premises.require(binary(Op::Or, unary(Op::Not, when), areNested(box, strides)),
                   Check::Risk::SharedCells);
}

/// A cheap inspector is preferred to the stand-ins. A costly one is a last resort, as for rows that
/// are too ragged for any box.
OrRefusal<Inspection> Footprints::planBesideGuesses() {
  std::vector<Probe> others = probes;
  std::erase_if(others, isOpen);
  const bool isAlone = std::ranges::all_of(others, &Probe::optional);
  OrRefusal<Inspection> planned = planInspector(nest, accesses, probes, site);
  auto *whole = std::get_if<Inspection>(&planned);
  bool isCheap = whole && !isCostly(*whole->inspector, nest);
  if (auto ahead =
          isAlone && !isCheap ? planInspectorAhead(nest, accesses, probes, site) : std::nullopt;
      ahead && !isCostly(*ahead, nest)) {
    whole = &planned.emplace<Inspection>(std::move(ahead), true);
    isCheap = true;
  }
  if (!isCheap && !(whole && isAlone))
    return planInspector(nest, accesses, others, site);
  whole->inspector->optional = isAlone;
  whole->inspector->preferred = isAlone && isCheap;
  for (Touch &touch : standIns)
    touch.coarse = true;
  return planned;
}

OrRefusal<Premises> Footprints::finish() && {
  OrRefusal<Inspection> planned =
      standIns.empty() ? planInspector(nest, accesses, probes, site) : planBesideGuesses();
  if (auto *refusal = std::get_if<Refusal>(&planned))
    return std::move(*refusal);
  auto &[inspector, isComplete] = std::get<Inspection>(planned);
  for (Touch &touch : premises.touches)
    touch.coarse = touch.coarse && isComplete;
  std::ranges::move(standIns, std::back_inserter(premises.touches));
  if (inspector)
    premises.inspectors.push_back(std::move(*inspector));
  return std::move(premises);
}

std::optional<Premises> Footprints::finishByIntervals() && {
  if (!std::ranges::all_of(probes, &Probe::optional))
    return std::nullopt;
  for (Touch &touch : premises.touches)
    touch.coarse = false;
  return std::move(premises);
}

} // namespace looplift::analysis
