#include "codegen/launch/Function.h"

#include "codegen/cuda/Views.h"
#include "codegen/launch/Checks.h"
#include "codegen/launch/Loads.h"
#include "codegen/launch/Owners.h"
#include "codegen/launch/Premises.h"
#include "codegen/launch/Scalars.h"
#include "codegen/launch/Variants.h"
#include "codegen/launch/Work.h"
#include "ir/site/Checks.h"
#include "ir/site/Rounding.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::codegen {
namespace {

using namespace ir;
using sites::NestName;
using SiteKind = sites::Site::Kind;

/// How far LOOPLIFT_CHECK lets a float differ after the device's libm.
constexpr double RoundingTolerance = 1e-4;

std::string nameOfFallback(const sites::Site &site) { return site.name + "_else"; }

/// Arrays keep the user's names, and the pointers to them give way.
Host hostFor(const SiteIR &plan, Definitions &definitions) {
  Host host{{Names(definitions.usersNames), Spelling::Side::Host}};
  Names &names = host.spell.names;
  for (const char *own : {"launch", "site", "nests"})
    names.fresh(own);
  if (plan.draws)
    names.fresh("generator");
  for (const auto &[array, layout] : plan.arrays) {
    const Code &handle = host.arrays[array] =
        names.borrow(array.name().empty() ? "array" : array.name());
    names.of(array.root, handle.text() + "_root");
    for (std::int64_t row = 0; const Expr stride : layout.rowStrides)
      host.spell.bound[stride] = method(handle, "stride", {number(row++)});
  }
  loadBy(Loader::Read, host.spell);
  return host;
}

class FunctionBuilder {
public:
  FunctionBuilder(const sites::Site &site, Definitions &definitions)
      : site(site), plan(site.plan), definitions(definitions), host(hostFor(plan, definitions)),
        spell(host.spell), scalars(plan, spell), work(site, shared), premises(plan, host, shared) {}

  LaunchFunction build(Arithmetic arithmetic) {
    for (const Expr extent : extents())
      shared.count(extent);
    const auto [early, late] = splitAtWeighing();
    Codes weighing = scalars.define(early);
    if (mayInspect(plan))
      weighing.push_back(announceInspectors(plan));
    append(weighing, work.build(spell));
    append(weighing, scalars.define(late));
    Codes rest = premises.build();
    append(rest, site.kind == SiteKind::HostOnly ? guard() : launch());

    // What nothing but an array has needed by now can be read where that is declared.
    Codes arrays = declareArrays();
    Codes body{declaration(runtime("Launch"), call("launch", {"site"})),
               ifThen(method("launch", "declinesForTraps"), {returning("0")})};
    if (isChecked(plan))
      body.push_back(announceChecks(plan));
    if (mayYield())
      offerFallback(body);
    for (const Input &input : plan.inputs)
      if (!inlined.contains(input.variable))
        body.push_back(declaration(constant(typeOf(input.variable->type)), spell(input.variable),
                                   scalars.valueOf(input)));
    for (const Codes *part : {&weighing, &arrays, &rest})
      append(body, *part);

    Codes all = describeSite(arithmetic);
    append(all, spell.defineTables());
    append(all, mayStartAgain() ? Codes{forLoop({}, {}, {}, body)} : body);
    const Code type = site.rare ? "extern \"C\" LOOPLIFT_LOCAL LOOPLIFT_RARE int"
                                : "extern \"C\" LOOPLIFT_LOCAL int";
    result.code = {definitions.commentOn({site.lines.where}),
                   function(type, site.name, scalars.parameters, all)};
    return std::move(result);
  }

private:
  /// A load that may fault costs a system call. A run that is left to the host at once need not
  /// make it, so it comes after the weighing unless that needs it.
  [[nodiscard]] std::pair<std::vector<Definition>, std::vector<Definition>>
  splitAtWeighing() const {
    ExprSet needed = work.parameters();
    for (const Definition &definition : llvm::reverse(plan.before))
      if (needed.contains(definition.variable) ||
          llvm::is_contained(llvm::map_range(plan.outputs, std::mem_fn(&Output::entry)),
                             definition.variable)) {
        needed.insert(definition.variable);
        addStorage(definition.value, needed);
      }
    std::vector<Definition> early;
    std::vector<Definition> late;
    ExprSet postponed;
    for (const Definition &definition : plan.before) {
      const bool waits = !needed.contains(definition.variable) &&
                         ((!definition.certain && hasLoad(definition.value)) ||
                          mentionsAny(definition.value, postponed));
      if (waits)
        postponed.insert(definition.variable);
      (waits ? late : early).push_back(definition);
    }
    return {early, late};
  }

  /// A run of statements yields to their own sites.
  [[nodiscard]] bool mayYield() const {
    return plan.fallback ||
           (plan.fallsBackTo && site.kind == SiteKind::Enclosing && !site.yieldsBelow);
  }

  [[nodiscard]] bool mayStartAgain() const {
    return mayRetry(plan) || mayYield() || !plan.capacities.empty();
  }

  /// The other plan's function has the same parameters.
  void offerFallback(Codes &body) const {
    const Code other = plan.fallback ? call(nameOfFallback(site), scalars.arguments) : "0";
    body.insert(body.begin(), ifThen(method("site", "hasYielded"), {returning(other)}));
    body.push_back(statement(
        method("launch", "mayYield",
               {runtime(plan.fallsBackTo == Owning::Claimed ? "Yields::IfListsChange"
                                                            : "Yields::IfCellsRepeat")})));
  }

  Code rootOf(const Array &array) {
    const auto input = std::ranges::find(plan.inputs, array.root, &Input::variable);
    const bool isOnlyUse = input != plan.inputs.end() && !spell.spelled.contains(array.root) &&
                           llvm::count_if(plan.arrays, [&](const auto &other) {
                             return other.first.root == array.root;
                           }) == 1;
    if (!isOnlyUse)
      return spell(array.root);
    inlined.insert(array.root);
    return scalars.valueOf(*input);
  }

  Codes declareArrays() {
    Codes code;
    Codes notes;
    std::map<int, Codes> coinciding;
    std::set<Array> used;
    for (const NestPtr &nest : plan.nests())
      forEachCell(nest->body, [&](Expr cell) { used.insert(arrayOf(cell)); });
    for (const auto &[array, layout] : plan.arrays) {
      if (array.space == Space::Scratch)
        continue;
      const Code &handle = host.arrays.at(array);
      Codes tables;
      for (const auto &[stride, offset] : array.tables)
        tables.push_back(braces({number(stride), number(offset)}));
      Codes arguments{text(array.name()), rootOf(array)};
      if (!tables.empty())
        arguments.push_back(braces(tables));
      code.push_back(declaration("auto", reference(handle),
                                 method("launch", instance("array", {unitOf(layout)}), arguments)));
      if (layout.coincides)
        coinciding.try_emplace(layout.coincides, Codes{number(layout.coincides)})
            .first->second.push_back(handle);
      if (layout.abandoned && !used.contains(array))
        notes.push_back(statement(method(handle, "staysOnHost")));
      if (layout.mayBePacked)
        notes.push_back(statement(method(handle, "mayBePacked")));
      if (const auto &structs = layout.structs)
        notes.push_back(statement(
            method(handle, "holdsStructs", {number(structs->words), number(structs->wordSize)})));
    }
    for (const auto &[group, arguments] : coinciding)
      code.push_back(statement(call(runtime("mayCoincide"), arguments)));
    append(code, notes);
    return code;
  }

  [[nodiscard]] std::vector<Expr> extents() const {
    std::vector<Expr> values;
    for (const Definition &extent : plan.extents)
      values.push_back(extent.value);
    for (const auto &[array, layout] : plan.arrays)
      if (array.space == Space::Scratch)
        values.push_back(boxOf(layout.extents));
    return values;
  }

  Codes allocate() {
    Codes code = defineCapacities(plan, host);
    for (const Expr extent : extents())
      shared.define(extent, spell, code);
    append(code, scalars.define(plan.extents));
    std::set<Array> ofTeams;
    for (const Launch &launch : plan.launches)
      for (const Variant &variant : launch.variants)
        if (const auto *teams = std::get_if<Teams>(&variant))
          for (const Teams::Shared &shared : teams->shared)
            ofTeams.insert(shared.scratch);
    for (const auto &[array, layout] : plan.arrays)
      if (array.space == Space::Scratch && !ofTeams.contains(array))
        code.push_back(declareScratch(array, layout, host));
    if (plan.draws)
      code.push_back(declaration(runtime("Generator"), call("generator", {"launch"})));
    return code;
  }

  [[nodiscard]] Codes guard() const {
    Codes code{returning(method("launch", site.guardsLazily() ? "needsGuards" : "bind"))};
    if (site.guardsLazily() && !site.guardsSearch())
      code.insert(code.begin(), ifThen(method("launch", "trustsFootprints"),
                                       {returning(method("launch", "bind"))}));
    return code;
  }

  Codes launch() {
    Codes code = allocate();
    append(code, prepareChecks(plan, host));
    const OwnerCode owners(plan, host);
    std::vector<LaunchCode> launches =
        buildLaunches(plan, host, definitions,
                      site.name.substr(site.name.find('_') + 1) + std::string(KernelMark));
    for (const LaunchCode &one : launches)
      append(code, one.preparation);
    if (!plan.overlapsKernels)
      code.push_back(statement(method("launch", "takeTurns")));
    Codes declined{returning("0")};
    if (mayStartAgain())
      declined.insert(declined.begin(),
                      ifThen(method("launch", "shouldRetry"), {statement("continue")}));
    code.push_back(ifThen(prefix(Op::Not, method("launch", "bind")), declined));
    if (plan.draws)
      code.push_back(statement(method(
          "generator", "draw",
          {host.arrays.at(*plan.draws), spell(plan.arrays.at(*plan.draws).extents[0].size())})));
    for (const LaunchCode &one : launches)
      append(code, one.checks);
    append(code, owners.declarations);
    owners.addSorts(launches);
    append(code, startLaunches(plan, launches, host, declined));
    for (const LaunchCode &one : launches)
      result.kernels.push_back(one.kernels);
    append(code, countRuns(launches));
    if (plan.waits()) {
      for (const LaunchCode &one : launches)
        append(code, one.fetches);
      append(code, scalars.define(plan.after));
      if (const Expr share = plan.speculation.searched)
        code.push_back(statement(method("launch", "searched", {spell(share)})));
    }
    code.push_back(scalars.finish());
    return code;
  }

  /// A nest's own lines are the statement's, which take in a pragma or a macro.
  std::int64_t numberOf(NestName nest) {
    if (nest.where.file == site.lines.where.file &&
        (site.kind != SiteKind::Enclosing || site.yieldsBelow) &&
        site.lines.where.line <= nest.where.line && nest.where.line <= site.lines.endLine)
      nest = site.lines;
    const auto [entry, isNew] = nestNumbers.try_emplace(nest, std::ssize(nests));
    if (isNew)
      nests.push_back(
          braces({text(nest.where.file), number(nest.where.line), number(nest.endLine)}));
    return entry->second;
  }

  Codes countRuns(const std::vector<LaunchCode> &launches) {
    std::map<std::int64_t, Code> threads;
    for (const auto &[launch, code] : llvm::zip(plan.launches, launches))
      for (std::int64_t at = 0; const Box &box : launch.boxes) {
        const Code cells = method(subscript(code.boxes, number(at++)), "cells");
        for (const NestPtr &nest : box.nests)
          for (const NestName &name : sites::namesOf(*nest)) {
            Code &most = threads[numberOf(name)];
            most = most && most != cells ? call(runtime("greatest"), {most, cells}) : cells;
          }
      }
    Codes code;
    for (const auto &[nest, most] : threads)
      code.push_back(statement(method("launch", "ran", {number(nest), most})));
    return code.size() > 1 ? Codes{ifThen(method("launch", "counts"), code)} : code;
  }

  Codes describeSite(Arithmetic arithmetic) {
    static constexpr std::array kinds{"Site::Single", "Site::Follower", "Site::HostOnly",
                                      "Site::Enclosing"};
    if (nests.empty())
      numberOf(site.lines);
    Codes code;
    Codes members{runtime(kinds.at(static_cast<std::size_t>(site.kind)))};
    if (nests.size() > 1)
      code.push_back(declaration(qualified("static const", runtime("Nest")), subscript("nests", {}),
                                 braces(nests)));
    append(members, nests.size() > 1 ? Codes{"nests", number(std::ssize(nests))} : nests);
    const bool hasReason = site.kind == SiteKind::HostOnly && site.refusal;
    const bool isFast = arithmetic == Arithmetic::Fast;
    const bool rounds = isFast || !givesHostBits(plan);
    if (hasReason || rounds || plan.flushes)
      members.push_back(hasReason ? text(nameOf(site.refusal->reason)) : "nullptr");
    const double tolerance = isFast ? -RoundingTolerance : rounds ? RoundingTolerance : 0;
    if (rounds || plan.flushes)
      members.push_back(spell(real(Type::F64, tolerance)));
    if (plan.flushes)
      members.push_back(truth(true));
    code.push_back(declaration(qualified("static", runtime("Site")), braces(members, "site")));
    return code;
  }

  const sites::Site &site;
  const SiteIR &plan;
  Definitions &definitions;
  Host host;
  Spelling &spell;
  SharedValues shared;
  ScalarCode scalars;
  WorkCode work;
  PremiseCode premises;
  /// The inputs that are read in the declaration of their array.
  ExprSet inlined;
  Codes nests;
  std::map<NestName, std::int64_t> nestNumbers;
  LaunchFunction result;
};

} // namespace

LaunchFunction buildLaunchFunction(const sites::Site &site, Arithmetic arithmetic,
                                   Definitions &definitions) {
  const Arena::Scope scope(*site.arena);
  LaunchFunction made = FunctionBuilder(site, definitions).build(arithmetic);
  if (site.plan.fallback) {
    sites::Site other = site;
    other.plan = *site.plan.fallback;
    other.name = nameOfFallback(site);
    Codes code = buildLaunchFunction(other, arithmetic, definitions).code;
    code.push_back(line(""));
    made.code.insert(made.code.begin(), code.begin(), code.end());
  }
  return made;
}

} // namespace looplift::codegen
