#include "analysis/Inspector.h"

#include "analysis/IndexLists.h"
#include "analysis/Repeats.h"
#include "analysis/Stretches.h"
#include "ir/Liveness.h"
#include "ir/Wording.h"
#include "normalize/Normalize.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace looplift::analysis {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

bool testsFloats(Expr condition) {
  return anyOf(condition,
               [](Expr part) { return isFloat(part->type) && part->op != Op::Constant; });
}

ExprSet slotsOf(const Inspector &inspector) {
  ExprSet slots;
  for (const Interval &slot : inspector.slots)
    slots.insert(slot.code());
  return slots;
}

/// Not for a trace, whose visits must keep their order.
Inspector shortened(Inspector inspector) {
  skipRepeats(inspector.body, slotsOf(inspector));
  joinStretches(inspector.body);
  return inspector;
}

/// A branch that the inspector cannot follow is "opened": both its arms run.
class Slicer {
public:
  /// Fields change in every step, so it pays not to follow tests of them.
  Slicer(const Nest &nest, std::vector<Probe> probes, ExprSet withheld, bool followFloats)
      : nest(nest), probes(std::move(probes)), followFloats(followFloats),
        unknown(std::move(withheld)) {
    const Liveness liveness(nest.body, {});
    for (std::size_t before = -1; before != unknown.size() + openLabels.size();) {
      before = unknown.size() + openLabels.size();
      spreadUnknowns(nest.body, liveness);
    }
  }

  /// Nothing if it fails. It may make the `harmless` loads where the program may not.
  std::optional<Inspector> run(const ExprSet &harmless = {}) {
    for (const Probe &probe : probes)
      if (probe.slot)
        inspector.slots.push_back(*probe.slot);
    for (const auto &[variable, value] : nest.initial)
      inspector.body.push_back(assign(variable, value));
    inspector.body.push_back(branch(nest.guard, slice(nest.body, true)));
    normalize::removeDeadCode(inspector.body, slotsOf(inspector));
    findSteering(inspector.body, false, harmless);
    if (placed < probes.size() || unsafe)
      return std::nullopt;
    return std::move(inspector);
  }

private:
  [[nodiscard]] bool isUnknown(Expr expr) const { return expr && mentionsAny(expr, unknown); }
  [[nodiscard]] bool opens(Expr condition) const {
    return isUnknown(condition) || (!followFloats && testsFloats(condition));
  }

  /// Whether the inspector leaves out the whole loop.
  [[nodiscard]] bool drops(const Stmt &stmt) const {
    if (stmt.kind == Kind::For)
      return isUnknown(stmt.value) || isUnknown(stmt.limit);
    const std::set<unsigned> left =
        stmt.kind == Kind::Loop ? effectsOf(stmt.body).left : std::set<unsigned>();
    return std::ranges::any_of(left, [&](unsigned label) { return openLabels.contains(label); });
  }

  void spreadUnknowns(const Body &body, const Liveness &liveness) {
    for (const Stmt &stmt : body) {
      const bool open = (stmt.kind == Kind::If && opens(stmt.value)) || drops(stmt) ||
                        (stmt.kind == Kind::Block && openLabels.contains(stmt.label));
      if (stmt.kind == Kind::Assign && !isStore(stmt) &&
          (isUnknown(stmt.value) || isUnknown(stmt.target)))
        unknown.insert(storageSetBy(stmt));
      if (open) {
        const Effects effects = effectsOf(stmt);
        const ExprSet readOtherwise = effectsOf(stmt.otherwise).read;
        const ExprSet assignedThen = effectsOf(stmt.body).assigned;
        for (const Expr storage : effects.assigned)
          if (liveness.after(stmt).contains(storage) || !effects.left.empty() ||
              (assignedThen.contains(storage) && readOtherwise.contains(storage)))
            unknown.insert(storage);
        openLabels.insert(effects.left.begin(), effects.left.end());
      }
      spreadUnknowns(stmt.body, liveness);
      spreadUnknowns(stmt.otherwise, liveness);
    }
  }

  Stmt opened(Body body) {
    const unsigned label = newLabel();
    openedBlocks.insert(label);
    return block(label, std::move(body));
  }

  enum class Fate : std::uint8_t { Kept, Opened, Dropped };

  [[nodiscard]] Fate fateOf(const Stmt &stmt) const {
    const auto keptUnless = [](bool drop) { return drop ? Fate::Dropped : Fate::Kept; };
    switch (stmt.kind) {
    case Kind::If:
      return opens(stmt.value) ? Fate::Opened : Fate::Kept;
    case Kind::Block:
      return openLabels.contains(stmt.label) ? Fate::Opened : Fate::Kept;
    // Each thread has winners of its own, so any iteration may run the body.
    case Kind::Reduce:
      return Fate::Opened;
    case Kind::For:
    case Kind::Loop:
      return keptUnless(drops(stmt));
    case Kind::Leave:
      return keptUnless(openLabels.contains(stmt.label));
    case Kind::Declare:
    case Kind::Assign:
      return keptUnless(isStore(stmt) || unknown.contains(storageSetBy(stmt)));
    case Kind::Require:
    case Kind::Visit:
      break;
    }
    return Fate::Dropped;
  }

  Body slice(const Body &body, bool exact) {
    Body result;
    for (const Stmt &stmt : body) {
      for (const Probe &probe : probes)
        if (probe.at->stmt == &stmt)
          place(probe, exact, result);
      const Fate fate = fateOf(stmt);
      if (fate == Fate::Opened) {
        result.push_back(opened(slice(stmt.body, false)));
        result.push_back(opened(slice(stmt.otherwise, false)));
      } else if (fate == Fate::Kept) {
        Stmt &copy = result.emplace_back(stmt);
        copy.schedule = {};
        copy.body = slice(stmt.body, exact);
        copy.otherwise = slice(stmt.otherwise, exact);
      }
    }
    return result;
  }

  void place(const Probe &probe, bool exact, Body &into) {
    exact =
        exact && std::ranges::none_of(probe.at->guards, [&](Expr guard) { return opens(guard); });
    if (probe.traced && probe.traced->mustBeExact && !exact)
      return;
    Body body = probe.traced ? Body{probe.traced->visit}
                : probe.access
                    ? noteCell(*probe.access, exact)
                    : Body{probe.slot ? widen(*probe.slot, probe.value) : require(probe.value)};
    for (const Stmt &stmt : body)
      if (std::ranges::any_of(operandsOf(stmt), [&](Expr operand) { return isUnknown(operand); }))
        return;
    for (auto guard : std::views::reverse(probe.at->guards))
      body = {opens(guard) ? opened(std::move(body)) : branch(guard, std::move(body))};
    append(into, std::move(body));
    ++placed;
  }

  static Stmt widen(const Interval &slot, Expr value) {
    return assign(slot.code(), slot.hull(Interval::only(value)).code());
  }

  /// Rows are noted one by one where that is exact, and everything else as a box.
  Body noteCell(const Access &access, bool exact) {
    if (exact && !access.rows().empty())
      return {{.kind = Kind::Visit,
               .target = load(access.load->type, cell(bufferOf(access.load), access.subscripts)),
               .value = boolean(access.writes)}};
    std::vector<Polynomial> indices(access.rows().begin(), access.rows().end());
    indices.push_back(access.byte);
    std::vector<Interval> &slots = boxes[{access.array(), access.writes, exact, access.width()}];
    if (slots.empty()) {
      for (std::size_t at = 0; at < indices.size(); ++at)
        slots.push_back(
            inspector.slots.emplace_back(Interval::variable(access.array().name() + "_seen")));
      inspector.touches.push_back({.array = access.array(),
                                   .when = boolean(true),
                                   .writes = access.writes,
                                   .certain = exact,
                                   .shape = Touch::Bytes{{slots.begin(), slots.end() - 1},
                                                         slots.back().bytes(access.width())}});
    }
    Body body;
    for (std::size_t at = 0; at < indices.size(); ++at)
      body.push_back(widen(slots[at], indices[at].toExpr()));
    return body;
  }

  void findSteering(const Body &body, bool open, const ExprSet &harmless) {
    for (const Stmt &stmt : body) {
      for (const Expr operand : operandsOf(stmt))
        explore(operand, [&](Expr part) {
          if (part->op == Op::Load) {
            inspector.steering.insert(arrayOf(part));
            unsafe = unsafe || (open && !harmless.contains(part));
          }
          return true;
        });
      // What such a load gives may be garbage, and so must not decide a loop's length.
      const bool opened = openedBlocks.contains(stmt.label);
      findSteering(stmt.body, open || opened, opened && hasLoop(stmt) ? ExprSet() : harmless);
      findSteering(stmt.otherwise, open, harmless);
    }
  }

  const Nest &nest;
  std::vector<Probe> probes;
  bool followFloats;
  /// Variables, local arrays and loads whose values the inspector does not have.
  ExprSet unknown;
  /// Labels that an opened branch leaves.
  std::set<unsigned> openLabels;
  std::set<unsigned> openedBlocks;
  std::map<std::tuple<Array, bool, bool, int>, std::vector<Interval>> boxes;
  std::size_t placed = 0;
  /// It would load from an address that the program may never use.
  bool unsafe = false;
  Inspector inspector;
};

bool isListEntry(const Access &access, const Accesses &accesses) {
  return isInteger(access.load->type) &&
         std::ranges::all_of(access.subscripts, [&](const Polynomial &subscript) {
           return accesses.isPure(subscript);
         });
}

/// Those that the program has surely loaded before, wherever it may load them again.
ExprSet findSureEntries(const Accesses &accesses) {
  std::map<Expr, const Access *> firsts;
  ExprSet sure;
  for (const Access &access : accesses.all) {
    const auto [entry, isFirst] = firsts.try_emplace(access.load, &access);
    const Context &first = entry->second->context;
    if (isFirst && first.exact && first.conditions.empty() && isListEntry(access, accesses))
      sure.insert(access.load);
    if (!std::ranges::all_of(first.loops,
                             [&](const Stmt *loop) { return access.context.isInside(*loop); }))
      sure.erase(access.load);
  }
  return sure;
}

Refusal refusalFor(const Probe &probe) {
  const Location &where = probe.at->stmt->where;
  if (!probe.access && !probe.slot)
    return {Reason::EarlyExit, where,
            fmt::format("whether {} holds throughout depends on the data",
                        quoteForUser(probe.value).value_or("a test of its bounds"))};
  return {
      Reason::UnboundedSubscript, where,
      fmt::format(
          "how far {} reaches depends on what the nest itself computes",
          quoteForUser(probe.access ? probe.access->load : probe.value).value_or("a subscript"))};
}

} // namespace

OrRefusal<Inspection> planInspector(const Nest &nest, const Accesses &accesses,
                                    const std::vector<Probe> &probes, const SiteIR &site) {
  std::vector<Probe> required;
  for (const Probe &probe : probes) {
    // Checking a field on the host in every step would cost more than the nest.
    if (!probe.access && !probe.slot && testsFloats(probe.value))
      return refusalFor(probe);
    if (!probe.optional)
      required.push_back(probe);
  }
  if (probes.empty())
    return Inspection();

  const ExprSet changing = findChangingLoads(accesses, site);
  const ExprSet sure = findSureEntries(accesses);
  const auto slice = [&](const std::vector<Probe> &some) {
    std::optional<Inspector> inspector = Slicer(nest, some, changing, false).run(sure);
    return inspector ? inspector : Slicer(nest, some, changing, true).run();
  };
  if (std::optional<Inspector> inspector = slice(probes)) {
    inspector->optional = required.empty();
    return Inspection{shortened(std::move(*inspector)), true};
  }
  if (required.empty())
    return Inspection();
  if (std::optional<Inspector> inspector = slice(required))
    return Inspection{shortened(std::move(*inspector))};
  return refusalFor(
      *std::partition_point(required.data(), &required.back(), [&](const Probe &last) {
        return slice({std::as_const(required).data(), &last + 1}).has_value();
      }));
}

std::optional<Inspector> planInspectorAhead(const Nest &nest, const Accesses &accesses,
                                            const std::vector<Probe> &probes, const SiteIR &site) {
  ExprSet entries;
  for (const Access &access : accesses.all)
    if (isInteger(access.load->type) &&
        std::ranges::none_of(access.subscripts, [](const Polynomial &subscript) {
          return subscript.hasAtom(hasLoad);
        }))
      entries.insert(access.load);
  std::optional<Inspector> inspector =
      Slicer(nest, probes, findChangingLoads(accesses, site), false).run(entries);
  return inspector ? std::optional(shortened(std::move(*inspector))) : std::nullopt;
}

std::optional<Body> planTrace(const Nest &nest, const Accesses &accesses,
                              const std::vector<Traced> &traced, ExprSet unknown) {
  std::vector<Probe> probes;
  for (const Traced &one : traced)
    probes.push_back({.at = one.at, .traced = &one});
  for (const Access &access : accesses.all)
    unknown.insert(access.load);
  std::optional<Inspector> slice = Slicer(nest, std::move(probes), std::move(unknown), false).run();
  return slice ? std::optional(std::move(slice->body)) : std::nullopt;
}

Stmt visitOf(const Access &access, const Array &array, const Polynomial &byte) {
  return {.kind = Kind::Visit,
          .target = load(access.load->type, cell({{array.root, {}, array.space}, 0, {1}}, {byte})),
          .value = boolean(access.writes)};
}

} // namespace looplift::analysis
