#include "plan/SitePlan.h"

#include "ir/Effort.h"
#include "ir/Math.h"
#include "ir/Print.h"
#include "plan/Distribution.h"
#include "plan/FoldedCalls.h"
#include "plan/Riders.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::plan {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Array;
using analysis::Result;

std::optional<Refusal> findCall(const Part &part, Accuracy accuracy) {
  std::optional<Refusal> found;
  forEachStmt(part.body, [&](const Stmt &stmt) {
    for (const Expr operand : operandsOf(stmt))
      explore(operand, [&](Expr call) {
        if (!found && call->op == Op::Call && mathFunction(call->name) == accuracy)
          found = {Reason::ExactArithmetic, stmt.where,
                   fmt::format("the device's '{}' may {}", libraryName(call->name),
                               accuracy == Accuracy::Loose
                                   ? "be many ulps off, which only --fp=fast allows"
                                   : "round differently")};
        return true;
      });
  });
  return found;
}

/// Whether every access to a complex array is to one half of an aligned pair.
bool comesInPairs(const std::vector<const Access *> &accesses, const Piece &piece) {
  const int pair = 2 * accesses[0]->width();
  return isFloat(accesses[0]->load->type) &&
         std::ranges::all_of(accesses, [&](const Access *access) {
           return access->load[0]->op == Op::Field &&
                  piece.accesses.varyingPart(access->byte).content() == pair &&
                  (access->byte - access->byte.coefficient({})).content() % pair == 0;
         });
}

void describeArrays(SitePlan &plan) {
  for (const PiecePtr &piece : plan.pieces) {
    std::map<Array, std::vector<const Access *>> byArray;
    for (const Access &access : piece->accesses.all)
      byArray[access.array].push_back(&access);
    for (const auto &[array, accesses] : byArray) {
      const Type type = accesses[0]->load->type;
      const bool uniform = std::ranges::all_of(accesses, [&](const Access *access) {
        return access->load->type == type && access->byte.content() % sizeOf(type) == 0;
      });
      const int unit = sizeOf(type) * (comesInPairs(accesses, *piece) ? 2 : 1);
      ArrayUse &use = plan.arrays.try_emplace(array, ArrayUse{false, type, unit}).first->second;
      use.written = use.written || piece->accesses.strides.contains(array);
      use.cell = uniform && use.cell == type ? use.cell : std::nullopt;
      use.unit = use.cell ? std::min(use.unit, unit) : 1;
    }
  }
}

/// `axpy(x, x)`: arrays may be the same array if they are used at the same cell in the same
/// iterations, for then they add no dependence to those of the one that is written.
void allowCoincidence(SitePlan &plan) {
  const Piece &piece = *plan.pieces.front();
  if (plan.pieces.size() > 1 || !piece.isPlain())
    return;
  using Cell = std::tuple<std::vector<analysis::Table>, std::vector<Polynomial>, Polynomial, Type,
                          std::ptrdiff_t>;
  std::map<Array, std::set<Cell>> cells;
  std::vector<analysis::Context> contexts;
  for (const Access &access : piece.accesses.all) {
    const auto context = std::ranges::find(contexts, access.context) - contexts.begin();
    contexts.push_back(access.context);
    cells[access.array].insert(
        {access.array.tables, access.rows, access.byte, access.load->type, context});
  }
  // Stores::disturb() takes it that arrays used at a fixed cell are never one.
  const auto counts = [&](const Polynomial &value) {
    return value.hasAtom([&](Expr atom) {
      return anyOf(atom, [&](Expr part) { return piece.accesses.isCounter(part); });
    });
  };
  const auto moves = [&](const Cell &cell) {
    return counts(std::get<Polynomial>(cell)) ||
           std::ranges::any_of(std::get<std::vector<Polynomial>>(cell), counts);
  };
  std::map<Cell, std::vector<Array>> groups;
  for (const auto &[array, used] : cells)
    if (used.size() == 1 && isFloat(std::get<Type>(*used.begin())) && moves(*used.begin()) &&
        !plan.checks.at(&piece).survey.steering.contains(array))
      groups[*used.begin()].push_back(array);
  int number = 0;
  for (const auto &[cell, arrays] : groups) {
    const auto isWritten = [&](const Array &array) { return plan.arrays.at(array).written; };
    const auto isDeclared = [&](const Array &array) {
      return plan.division.objectBytes.contains(array.root);
    };
    if (arrays.size() < 2 || std::ranges::none_of(arrays, isWritten) ||
        std::ranges::all_of(arrays, isDeclared))
      continue;
    ++number;
    for (const Array &array : arrays)
      plan.arrays.at(array).coincides = number;
  }
}

void addFootprints(SitePlan &plan, bool reordered) {
  std::set<Array> read;
  for (const PiecePtr &piece : llvm::concat<PiecePtr>(plan.pieces, plan.cut)) {
    for (const Access &access : piece->accesses.all)
      if (!access.writes && !piece->accesses.rereads(access))
        read.insert(access.array);
    plan.checks[piece.get()].footprint =
        footprintOf(*piece, plan.division, read, reordered && piece->hasLoops());
  }
}

std::optional<Refusal> addSurveys(SitePlan &plan) {
  std::set<Array> written;
  for (const PiecePtr &piece : plan.pieces)
    for (const auto &[array, strides] : piece->accesses.strides)
      written.insert(array);
  for (const PiecePtr &piece : llvm::concat<PiecePtr>(plan.pieces, plan.cut)) {
    Checks &checks = plan.checks.at(piece.get());
    OrRefusal<Survey> survey = planSurvey(*piece, checks.footprint, written);
    if (auto *refusal = std::get_if<Refusal>(&survey))
      return *refusal;
    checks.survey = std::get<Survey>(std::move(survey));
  }
  return std::nullopt;
}

/// The code is written and formatted later, but its length is known now.
void spendOnText(const Body &body) {
  constexpr std::uint64_t StepsPerNode = 300;
  constexpr int MostNodes = 1'000'000;
  forEachStmt(body, [](const Stmt &stmt) {
    for (const Expr operand : operandsOf(stmt))
      spend(StepsPerNode * treeSize(operand, MostNodes));
  });
}

/// Whether all that the division keeps on the device are sums.
bool areSums(const Division &division, const std::vector<PiecePtr> &pieces) {
  std::size_t found = 0;
  for (const PiecePtr &piece : pieces)
    for (const analysis::Result &result : piece->results)
      if (const auto final = piece->part.finals.find(result.variable);
          final != piece->part.finals.end() && division.keptSums.contains(final->second)) {
        if (result.kind != analysis::Result::Kind::Fold || result.op != Op::Add || piece->solved)
          return false;
        ++found;
      }
  return found == division.keptSums.size();
}

void addNests(const Body &body, const NestName *outer, std::vector<NestName> &into) {
  for (const Stmt &stmt : body) {
    const NestName name{stmt.where, stmt.endLine};
    const bool own =
        isLoop(stmt) && (!outer || outer->where.file != name.where.file ||
                         name.where.line < outer->where.line || name.where.line > outer->endLine);
    if (own)
      into.push_back(name);
    addNests(stmt.body, own ? &name : outer, into);
    addNests(stmt.otherwise, outer, into);
  }
}

/// The formula is isl's, and of no use to a reader. The launch code has it in full.
std::string describeCondition(Expr condition) {
  constexpr std::size_t MostNames = 4;
  ExprSet variables;
  addStorage(condition, variables);
  std::set<std::string> distinct;
  for (const Expr variable : variables)
    if (!variable->name.empty())
      distinct.insert("'" + variable->name + "'");
  std::vector<std::string> names(distinct.begin(), distinct.end());
  if (names.size() > MostNames) {
    names.resize(MostNames);
    names.back() = "others";
  }
  return fmt::format("if a check{}{} at launch finds the iterations independent",
                     names.empty() ? "" : " of ", fmt::join(names, ", "));
}

void optimise(SitePlan &plan, const Options &options) {
  planStaging(plan, options);
  if (!options.disabled.contains("records") &&
      std::ranges::none_of(plan.phases,
                           [](const Phase &phase) { return phase.staging.has_value(); }))
    for (auto &[array, use] : plan.arrays)
      use.records = recordsIn(plan.pieces, array);
  for (Phase &phase : plan.phases)
    phase.tuning = tune(plan, phase, options);
  for (std::size_t at = 1; at < plan.phases.size() && !options.disabled.contains("riders"); ++at)
    plan.phases[at - 1].carriesNext = canCarry(plan.phases[at - 1], plan.phases[at]);
}

} // namespace

bool SitePlan::hasResults() const {
  return std::ranges::any_of(pieces, [](const PiecePtr &piece) { return !piece->results.empty(); });
}

bool SitePlan::isSurveyed() const {
  return std::ranges::any_of(checks,
                             [](const auto &entry) { return entry.second.survey.required; });
}

OrRefusal<SitePlan> planSite(const Region &region, const Options &options) {
  OrRefusal<Division> divided = divide(region);
  if (auto *refusal = std::get_if<Refusal>(&divided))
    return *refusal;
  SitePlan plan{std::get<Division>(std::move(divided))};
  assumeFoldingAgrees(plan.division, options.arithmetic);
  for (const Part &part : plan.division.parts) {
    const std::optional<Refusal> loose = findCall(part, Accuracy::Loose);
    if (loose && options.arithmetic != Arithmetic::Fast)
      return *loose;
    const std::optional<Refusal> rounded = findCall(part, Accuracy::Rounded);
    if (rounded && options.arithmetic == Arithmetic::Exact)
      return *rounded;
    OrRefusal<Pieces> distributed = distribute(part, plan.division, options);
    if (auto *refusal = std::get_if<Refusal>(&distributed))
      return *refusal;
    auto &pieces = std::get<Pieces>(distributed);
    std::ranges::move(pieces.running, std::back_inserter(plan.pieces));
    std::ranges::move(pieces.cut, std::back_inserter(plan.cut));
    plan.rounds = plan.rounds || rounded || loose;
  }
  if (!plan.division.keptSums.empty() &&
      (options.disabled.contains("kept-sums") || !areSums(plan.division, plan.pieces)))
    return lateUseAt(region.body[0].where);
  addFootprints(plan, true);
  if (const std::optional<Refusal> refusal = addSurveys(plan))
    return *refusal;
  for (const auto &[piece, checks] : plan.checks) {
    spendOnText(piece->part.body);
    spendOnText(checks.survey.body);
  }
  describeArrays(plan);
  if (!plan.pieces.empty())
    allowCoincidence(plan);

  plan.phases = fuse(plan.pieces, options);
  optimise(plan, options);
  return plan;
}

std::optional<SitePlan> planHostGuard(const Region &region) {
  OrRefusal<Division> divided = divide(region);
  if (!std::holds_alternative<Division>(divided) || !std::get<Division>(divided).keptSums.empty())
    return std::nullopt;
  SitePlan plan{std::get<Division>(std::move(divided))};
  for (const Part &part : plan.division.parts)
    if (plan.pieces.emplace_back(std::make_unique<Piece>(part))->accesses.refusal)
      return std::nullopt;
  addFootprints(plan, false);
  for (const auto &[piece, checks] : plan.checks)
    if (!std::ranges::all_of(checks.footprint.probes, &Probe::optional))
      return std::nullopt;
  describeArrays(plan);
  return plan;
}

std::vector<NestName> nestsIn(const Piece &piece) {
  std::vector<NestName> nests;
  addNests(piece.part.body, nullptr, nests);
  return nests;
}

std::string describe(const Piece &piece) {
  std::vector<std::string> counters;
  for (const Stmt *axis : piece.axes)
    counters.push_back(axis->target->name.empty() ? "its elements" : axis->target->name);
  std::vector<std::string> clauses{
      counters.empty() ? "one thread"
                       : fmt::format("{} over {}", piece.solved ? "wavefronts" : "threads",
                                     fmt::join(counters, ", "))};
  for (const Result &result : piece.results) {
    const char *fold = result.op == Op::Add ? "sum into" : "reduction into";
    const char *chosen = result.kind == Result::Kind::Last ? "last value of" : "extremum in";
    clauses.push_back(fmt::format("{} '{}'", result.kind == Result::Kind::Fold ? fold : chosen,
                                  result.variable->name));
  }
  for (const Array &array : piece.scatters)
    clauses.push_back(fmt::format("ordered scatter into '{}'", array.root->name));
  for (const Array &array : piece.atomics)
    clauses.push_back(fmt::format("atomic additions to '{}'", array.root->name));
  for (const auto &[array, copy] : piece.privates)
    clauses.push_back(fmt::format("private '{}'", array.root->name));
  if (piece.condition != boolean(true))
    clauses.push_back(describeCondition(piece.condition));
  return fmt::format("{}", fmt::join(clauses, "; "));
}

std::string print(const SitePlan &plan) {
  std::string text;
  for (const Definition &definition : plan.division.before)
    if (definition.value->op == Op::Call || hasLoad(definition.value))
      text += fmt::format("  host: {}\n", ir::describe(definition.value));
  for (const auto &[array, use] : plan.arrays)
    if (use.records)
      text += fmt::format("  records of {} words in {}\n", use.records->words, array.root->name);
  for (const auto &[sum, place] : plan.division.keptSums)
    text += fmt::format("  kept on the device: {}\n", sum->name);
  for (const Phase &phase : plan.phases) {
    text += "  kernel" + (phase.tuning ? print(*phase.tuning) : "") +
            (phase.carriesNext ? "; carries the next\n" : "\n");
    for (const Group &group : phase.groups) {
      text += group.follows ? "    box, after those it overlaps\n" : "    box\n";
      for (const Piece *piece : group.pieces)
        text +=
            fmt::format("      line {}: {}{}\n", piece->part.body[0].where.line, describe(*piece),
                        plan.checks.at(piece).survey.required ? "; surveyed" : "");
    }
    if (phase.staging)
      text += fmt::format("    {}\n", describe(*phase.staging));
  }
  return text;
}

} // namespace looplift::plan
