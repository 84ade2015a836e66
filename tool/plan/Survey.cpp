#include "plan/Survey.h"

#include "ir/Liveness.h"
#include "ir/Print.h"
#include "normalize/Normalize.h"
#include "plan/Stretches.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace looplift::plan {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Array;
using analysis::Interval;
using Kind = Stmt::Kind;

bool testsFloats(Expr condition) {
  return anyOf(condition,
               [](Expr part) { return isFloat(part->type) && part->op != Op::Constant; });
}

/// A branch that the survey cannot follow is "opened": both its arms run.
class Slicer {
public:
  /// Fields change in every step, so it pays not to follow tests of them.
  Slicer(const Piece &piece, std::vector<Probe> probes, const std::set<Array> &written,
         bool followFloats)
      : piece(piece), probes(std::move(probes)), followFloats(followFloats) {
    for (const Access &access : piece.accesses.all)
      if (written.contains(access.array))
        unknown.insert(access.load);
    const Liveness liveness(piece.part.body, {});
    for (std::size_t before = -1; before != unknown.size() + openLabels.size();) {
      before = unknown.size() + openLabels.size();
      spreadUnknowns(piece.part.body, liveness);
    }
  }

  /// Null if it fails.
  std::optional<Survey> run() {
    ExprSet live;
    for (const auto &[variable, value] : piece.part.initial)
      survey.body.push_back(assign(variable, value));
    survey.body.push_back(branch(piece.part.guard, slice(piece.part.body, true)));
    for (const Probe &probe : probes)
      if (probe.slot)
        live.insert(probe.slot->code());
    for (const Interval &slot : survey.slots)
      live.insert(slot.code());
    for (const auto &[marker, access] : survey.visits)
      live.insert(marker);
    normalize::removeDeadCode(survey.body, live);
    findSteering(survey.body);
    if (placed < probes.size() || unsafe)
      return std::nullopt;
    joinStretches(survey.body, piece.accesses);
    return std::move(survey);
  }

private:
  [[nodiscard]] bool isUnknown(Expr expr) const { return expr && mentionsAny(expr, unknown); }
  [[nodiscard]] bool opens(Expr condition) const {
    return isUnknown(condition) || (!followFloats && testsFloats(condition));
  }

  /// Whether the survey leaves out the whole loop.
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

  Body slice(const Body &body, bool exact) {
    Body result;
    for (const Stmt &stmt : body) {
      for (const Probe &probe : probes)
        if (probe.at->stmt == &stmt)
          place(probe, exact, result);
      const bool open = stmt.kind == Kind::If
                            ? opens(stmt.value)
                            : stmt.kind == Kind::Block && openLabels.contains(stmt.label);
      if (open) {
        result.push_back(opened(slice(stmt.body, false)));
        result.push_back(opened(slice(stmt.otherwise, false)));
      } else if (!isStore(stmt) && stmt.kind != Kind::Assume && !drops(stmt) &&
                 !unknown.contains(stmt.kind == Kind::For ? Expr() : storageSetBy(stmt)) &&
                 (stmt.kind != Kind::Leave || !openLabels.contains(stmt.label))) {
        Stmt &copy = result.emplace_back(stmt);
        copy.body = slice(stmt.body, exact);
        copy.otherwise = slice(stmt.otherwise, exact);
      }
    }
    return result;
  }

  void place(const Probe &probe, bool exact, Body &into) {
    exact =
        exact && std::ranges::none_of(probe.at->guards, [&](Expr guard) { return opens(guard); });
    Body body = probe.access
                    ? noteCell(*probe.access, exact)
                    : Body{probe.slot ? widen(*probe.slot, probe.value) : assume(probe.value)};
    for (const Stmt &stmt : body)
      if (isUnknown(stmt.value))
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
    std::vector<Expr> indices;
    for (const Polynomial &row : access.rows)
      indices.push_back(row.toExpr());
    indices.push_back(access.byte.toExpr());
    if (exact && !access.rows.empty()) {
      const Expr marker = variable("", Type::I64);
      survey.visits[marker] = &access;
      return {assign(marker, call("visit", Type::I64, indices))};
    }
    std::vector<Interval> &slots = boxes[{access.array, access.writes, exact, access.width()}];
    if (slots.empty()) {
      for (std::size_t at = 0; at < indices.size(); ++at)
        slots.push_back(
            survey.slots.emplace_back(Interval::variable(access.array.root->name + "_seen")));
      survey.touches.push_back({access.array,
                                access.writes,
                                exact,
                                {slots.begin(), slots.end() - 1},
                                slots.back().bytes(access.width())});
    }
    Body body;
    for (std::size_t at = 0; at < indices.size(); ++at)
      body.push_back(widen(slots[at], indices[at]));
    return body;
  }

  void findSteering(const Body &body) {
    std::map<Expr, std::set<Array>> arraysOf;
    for (const Access &access : piece.accesses.all)
      arraysOf[access.load].insert(access.array);
    findSteering(body, false, arraysOf);
  }

  void findSteering(const Body &body, bool open, const std::map<Expr, std::set<Array>> &arraysOf) {
    for (const Stmt &stmt : body) {
      for (const Expr operand : operandsOf(stmt))
        explore(operand, [&](Expr part) {
          if (const auto found = arraysOf.find(part); found != arraysOf.end()) {
            survey.steering.insert(found->second.begin(), found->second.end());
            unsafe = unsafe || open;
          }
          return true;
        });
      findSteering(stmt.body, open || openedBlocks.contains(stmt.label), arraysOf);
      findSteering(stmt.otherwise, open, arraysOf);
    }
  }

  const Piece &piece;
  std::vector<Probe> probes;
  bool followFloats;
  /// Variables, local arrays and loads whose values the survey does not have.
  ExprSet unknown;
  /// Labels that an opened branch leaves.
  std::set<unsigned> openLabels;
  std::set<unsigned> openedBlocks;
  std::map<std::tuple<Array, bool, bool, int>, std::vector<Interval>> boxes;
  std::size_t placed = 0;
  /// It would load from an address that the program may never use.
  bool unsafe = false;
  Survey survey;
};

std::optional<Survey> trySurvey(const Piece &piece, const std::vector<Probe> &probes,
                                const std::set<Array> &written) {
  std::optional<Survey> survey = Slicer(piece, probes, written, false).run();
  return survey ? survey : Slicer(piece, probes, written, true).run();
}

Refusal refusalFor(const Probe &probe) {
  const Location &where = probe.at->stmt->where;
  if (!probe.access && !probe.slot)
    return {
        Reason::EarlyExit, where,
        fmt::format("whether '{}' holds throughout depends on the data", describe(probe.value))};
  return {Reason::UnboundedSubscript, where,
          fmt::format("how far '{}' reaches depends on what the nest itself computes",
                      describe(probe.access ? probe.access->load : probe.value))};
}

} // namespace

OrRefusal<Survey> planSurvey(const Piece &piece, const Footprint &footprint,
                             const std::set<Array> &written) {
  std::vector<Probe> required;
  for (const Probe &probe : footprint.probes) {
    // Checking a field on the host in every step would cost more than the nest.
    if (!probe.access && !probe.slot && testsFloats(probe.value))
      return refusalFor(probe);
    if (!probe.optional)
      required.push_back(probe);
  }
  if (footprint.probes.empty())
    return Survey();
  std::optional<Survey> survey = trySurvey(piece, footprint.probes, written);
  if (survey)
    survey->replacesCoarse = true;
  else
    survey = required.empty() ? Survey() : trySurvey(piece, required, written);
  if (!survey)
    return refusalFor(
        *std::partition_point(required.data(), &required.back(), [&](const Probe &last) {
          return trySurvey(piece, {std::as_const(required).data(), &last + 1}, written).has_value();
        }));
  survey->required = !required.empty();
  return std::move(*survey);
}

} // namespace looplift::plan
