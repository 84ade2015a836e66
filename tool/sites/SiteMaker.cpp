#include "sites/SiteMaker.h"

#include "ir/Liveness.h"
#include "ir/site/Checks.h"
#include "normalize/Exits.h"
#include "normalize/Normalize.h"
#include "normalize/UsualCase.h"
#include "sites/Causes.h"
#include "sites/WorkSpaces.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace looplift::sites {
namespace {

using namespace ir;

/// For each statement of a site: a few seconds.
constexpr std::int64_t MostSteps = 50'000'000;
/// Each loop of a deep nest is tried in turn. Together they get this many, and then a few each.
constexpr std::int64_t MostStepsInDepth = MostSteps + (MostSteps / 2);
constexpr std::int64_t FewestSteps = MostSteps / 50;

void addNestLines(const Statement &statement, std::set<Line> &into) {
  if (statement.isNest())
    into.emplace(statement.where.file, statement.where.line);
  for (const Sequence &child : statement.children)
    for (const Statement &inner : child.statements)
      addNestLines(inner, into);
}

void addCallees(const Statement &statement, std::set<std::size_t> &into) {
  into.insert(statement.callees.begin(), statement.callees.end());
  for (const Sequence &child : statement.children)
    for (const Statement &inner : child.statements)
      addCallees(inner, into);
}

ExprSet deadInputsOf(const Region &region) {
  const Effects effects = effectsOf(region.body);
  const Liveness liveness(region.body, liveInputs(region));
  ExprSet dead;
  for (const Input &input : region.inputs)
    if (input.kind == Input::Kind::Scalar && !input.liveAfter &&
        effects.assigned.contains(input.variable) && !liveness.atStart().contains(input.variable))
      dead.insert(input.variable);
  return dead;
}

bool drawsNumbers(const Region &region) {
  return std::ranges::any_of(region.inputs,
                             [](const Input &input) { return input.firstDraw.has_value(); });
}

/// A block solve that is written out in full is long, and takes no more steps for each store.
std::int64_t sharesOf(const Region &region) {
  constexpr std::int64_t StoresOfShare = 100;
  constexpr std::int64_t MostShares = 8;
  std::int64_t stores = 0;
  forEachStmt(region.body, [&](const Stmt &stmt) { stores += isStore(stmt) ? 1 : 0; });
  return std::min(1 + (stores / StoresOfShare), MostShares);
}

/// The names of the arrays of which iterations have copies.
std::set<std::string> copiedIn(const SiteIR &site) {
  std::set<std::string> names;
  for (const auto &[array, layout] : site.arrays)
    if (layout.privatised)
      names.insert(array.name());
  return names;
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

} // namespace

OrRefusal<SiteIR> SiteMaker::plan(const Region &region, transform::Purpose purpose,
                                  const std::string &heading, Owning owning) const {
  const Options &options = planner->options;
  transform::Context context{
      options, planner->target, purpose, {options.arithmetic, planner->target}, owning};
  transform::Dump wanted{owning == Owning::Inspected ? planner->dump : ""};
  SiteIR whole = siteOf(region);
  whole.fallsBackTo = fallsBackTo;
  OrRefusal<SiteIR> planned = runPasses(planner->passes, std::move(whole), context, wanted);
  *dump += wanted.text.empty() ? "" : heading + wanted.text;
  if (const auto *site = std::get_if<SiteIR>(&planned);
      site && purpose == transform::Purpose::Launch) {
    for (const NestPtr &nest : site->nests())
      spendOnText(nest->body);
    for (const Inspector &inspector : site->premises.inspectors)
      spendOnText(inspector.body);
  }
  return planned;
}

// The site's text is written for its first plan, so the other must ask no more of that.
void SiteMaker::addFallback(const Region &region, SiteIR &first) const {
  if (!first.fallsBackTo)
    return;
  std::optional<SiteIR> other;
  withAllowance(stepsPerStatement() * sharesOf(region), [&] {
    OrRefusal<SiteIR> planned = plan(region, transform::Purpose::Launch, "", *first.fallsBackTo);
    if (auto *site = std::get_if<SiteIR>(&planned))
      other = std::move(*site);
  });
  if (!other || (mayLeaveEarly(*other) && !mayLeaveEarly(first)) ||
      copiedIn(*other) != copiedIn(first) ||
      !std::ranges::equal(first.inputs, other->inputs, {}, &Input::variable, &Input::variable))
    return;
  other->speculation.isLikelyLeft = first.speculation.isLikelyLeft;
  if (other->fallsBackTo > first.fallsBackTo)
    addFallback(region, *other);
  first.fallback = std::make_shared<const SiteIR>(std::move(*other));
}

OrRefusal<SiteIR> SiteMaker::planWithoutExits(Region &region, Refusal refusal,
                                              const std::string &heading) const {
  Region whole = region;
  if (!normalize::assumeNoExit(whole))
    return refusal;
  normalize::normalize(whole);
  OrRefusal<SiteIR> planned = plan(whole, transform::Purpose::Launch, heading);
  if (auto *site = std::get_if<SiteIR>(&planned)) {
    site->speculation.isLikelyLeft = !whole.departure.way;
    region = std::move(whole);
  } else if (refusal.reason != Reason::EarlyExit) {
    return refusal;
  }
  return planned;
}

OrRefusal<SiteIR> SiteMaker::planUsualCase(Region &region, Refusal refusal,
                                           const std::string &heading) const {
  Region usual = region;
  if (!normalize::assumeUsualCase(usual))
    return refusal;
  normalize::normalize(usual);
  OrRefusal<SiteIR> planned = plan(usual, transform::Purpose::Launch, heading);
  if (std::holds_alternative<Refusal>(planned))
    return refusal;
  region = std::move(usual);
  return planned;
}

Attempt SiteMaker::attempt(const Sequence &sequence, std::size_t first, std::size_t count,
                           llvm::function_ref<void(Region &)> change) const {
  bool hasRoom = false;
  Attempt result = attemptWith(LargeArrays::InMemory, sequence, first, count, [&](Region &region) {
    hasRoom = std::ranges::any_of(region.inputs, [](const Input &input) {
      return input.copies == Input::Copies::Unused && input.kind == Input::Kind::Address;
    });
    if (change)
      change(region);
  });
  // A local array needs no proof that it is filled before it is read.
  if (hasRoom && !result.plan)
    if (Attempt local = attemptWith(LargeArrays::Local, sequence, first, count, change); local.plan)
      return local;
  return result;
}

Attempt SiteMaker::attemptWith(LargeArrays largeArrays, const Sequence &sequence, std::size_t first,
                               std::size_t count, llvm::function_ref<void(Region &)> change) const {
  Attempt result;
  Lowered lowered = sequence.lower(first, count, largeArrays);
  if (auto *refusal = std::get_if<Refusal>(&lowered))
    return {.refusal = *refusal};
  Region &region = result.region.emplace(std::get<Region>(std::move(lowered)));
  if (change)
    change(region);
  forEachStmt(region.body, [&](const Stmt &stmt) {
    if (isLoop(stmt))
      result.loops.emplace(stmt.where.file, stmt.where.line);
  });
  const Statement &last = sequence.statements[first + count - 1];
  const std::string heading =
      fmt::format("{}:{}{}\n", function->name, sequence.statements[first].where.line,
                  count > 1 ? fmt::format(" to {}", last.endLine) : "");
  const bool assumes = hasRequire(region.body);
  result.shares = std::max(static_cast<std::int64_t>(count), sharesOf(region));
  result.effort = withAllowance(stepsPerStatement() * result.shares, [&] {
    normalize::normalize(region);
    OrRefusal<SiteIR> planned = plan(region, transform::Purpose::Launch, heading);
    if (auto *refusal = std::get_if<Refusal>(&planned);
        refusal && count == 1 && !isTimeLoop(last, region))
      planned = planWithoutExits(region, std::move(*refusal), heading);
    if (auto *refusal = std::get_if<Refusal>(&planned))
      planned = planUsualCase(region, std::move(*refusal), heading);
    if (auto *refusal = std::get_if<Refusal>(&planned))
      result.refusal = *refusal;
    else
      result.refusal = checkWorkSpaces(std::get<SiteIR>(planned), sequence.statements[first].where,
                                       inheritsWorkSpace(sequence, first, count), assumes);
    if (!result.refusal)
      result.plan = std::get<SiteIR>(std::move(planned));
  });
  if (result.effort.exhausted)
    return {.refusal = Refusal{Reason::Limit, sequence.statements[first].where,
                               "it takes too much work to analyse"},
            .effort = result.effort,
            .shares = result.shares};
  if (result.plan && count == 1)
    addFallback(region, *result.plan);
  // It is then as any other loop whose call has effects.
  if (result.refusal && result.refusal->reason == Reason::CallWithEffects && drawsNumbers(region))
    result.region.reset();
  return result;
}

SiteMaker SiteMaker::within(const Attempt &outer) const {
  SiteMaker inner = *this;
  inner.spent += outer.effort.steps / outer.shares;
  return inner;
}

SiteMaker SiteMaker::yielding() const {
  SiteMaker other = *this;
  other.fallsBackTo = Owning::Claimed;
  return other;
}

std::optional<SiteIR> SiteMaker::hostGuardFor(const Region &region) const {
  if (drawsNumbers(region))
    return std::nullopt;
  std::optional<SiteIR> guard;
  withAllowance(stepsPerStatement(), [&] {
    OrRefusal<SiteIR> planned = plan(region, transform::Purpose::Guard, "");
    if (auto *site = std::get_if<SiteIR>(&planned))
      guard = std::move(*site);
  });
  return guard;
}

std::int64_t SiteMaker::stepsPerStatement() const {
  return std::clamp(MostStepsInDepth - spent, FewestSteps, MostSteps);
}

Site SiteMaker::siteFor(Site::Kind kind, const Statement &first, const Statement &last,
                        Attempt planned, unsigned depth) const {
  std::set<Line> own;
  addNestLines(first, own);
  std::erase_if(planned.loops, [&](const Line &line) { return own.contains(line); });
  std::set<std::size_t> callees;
  for (const Statement &statement : std::span(&first, &last + 1))
    addCallees(statement, callees);
  std::string conditions = describeConditions({&first, &last + 1}, *planned.region, *planned.plan);
  return {kind,
          function,
          {first.span->begin, last.span->end},
          {first.where, last.endLine},
          std::move(*planned.plan),
          planned.region->layoutChecks,
          planned.refusal,
          std::move(planned.loops),
          std::move(callees),
          depth,
          std::ranges::any_of(std::span(&first, &last + 1), &Statement::byTeam),
          planned.region->omitsLoads,
          !assumedFlagsOf(planned.region->body).empty(),
          std::move(conditions),
          deadInputsOf(*planned.region),
          arena,
          std::move(planned.precondition),
          planned.region->departure,
          first.form};
}

} // namespace looplift::sites
