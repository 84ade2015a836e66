#include "codegen/cuda/Kernel.h"

#include <algorithm>

namespace looplift::codegen {

using namespace ir;

KernelFrame::KernelFrame(const Setting &setting, std::initializer_list<const char *> own)
    : setting(setting), spell(Names(setting.definitions.usersNames), Spelling::Side::Program) {
  for (const char *name : own)
    spell.names.fresh(name);
  if (setting.results)
    for (const char *name : {"mine", "results"})
      spell.names.fresh(name);
}

void KernelFrame::addParameter(Code type, Code name, Code argument) {
  parameters.push_back(typed(std::move(type), std::move(name)));
  arguments.push_back(std::move(argument));
}

void KernelFrame::addValues(const Body &code, const ExprSet &given) {
  std::vector<Expr> values;
  std::ranges::set_difference(parametersOf(code), given, std::back_inserter(values));
  // In the order of their names, so that equal kernels of different sites come out equal.
  std::ranges::sort(values, {}, [](Expr value) { return std::pair(value->name, value); });
  for (const Expr value : values)
    addParameter(typeOf(value->type), spell.names.of(value), setting.host.spell(value));
  forEachStmt(code, [&](const Stmt &stmt) {
    for (const Expr operand : operandsOf(stmt))
      explore(operand, [&](Expr part) {
        if (part->op == Op::Array && !isStorage(part))
          spell(part);
        return true;
      });
  });
}

ExprSet KernelFrame::addResults() {
  ExprSet reduced;
  if (!setting.results)
    return reduced;
  const ResultsType &type = setting.resultsType;
  addParameter(instance(runtime("Results"), {type.name}), "results", setting.results);
  start.push_back(declaration(type.name, "mine"));
  for (const auto &[own, name] : type.members) {
    spell.bound[own] = member("mine", name);
    reduced.insert(own);
  }
  append(start, spellStatements(setting.launch.results.start, spell, reduced));
  return reduced;
}

Codes KernelFrame::end() const {
  return setting.results ? Codes{statement(call(runtime("combine"), {"results", "mine"}))}
                         : Codes();
}

ExprSet countersOf(const Box &box) {
  ExprSet counters;
  for (const Axis &axis : box.axes)
    counters.insert(axis.counter);
  return counters;
}

int SharedBodies::add(const Codes &own, const ThreadCode &code,
                      const std::vector<Codes> &sections) {
  auto same = std::ranges::find_if(
      bodies, [&](const Shared &body) { return body.own == own && body.sections == sections; });
  if (same == bodies.end())
    same = bodies.insert(same, {own, sections, std::vector<std::vector<Location>>(code.size())});
  for (std::size_t at = 0; at < code.size(); ++at)
    same->places[at].push_back(code[at].where);
  return static_cast<int>(same - bodies.begin());
}

std::vector<SharedBodies::Body> SharedBodies::all() const {
  std::vector<Body> result;
  for (const Shared &shared : bodies) {
    Body &body = result.emplace_back(shared.own);
    for (std::size_t at = 0; at < shared.sections.size(); ++at) {
      body.sections.push_back(definitions.commentOn(shared.places[at]));
      append(body.sections, shared.sections[at]);
    }
  }
  return result;
}

std::vector<Codes> spellSections(const ThreadCode &code, Spelling &spell, const ExprSet &outer,
                                 const RuntimeStatement &byRuntime) {
  std::vector<Codes> sections;
  for (const Section &section : code) {
    // Each may have its own use for a name, and for a variable too.
    Spelling own = spell;
    const Codes statements = spellStatements(section.body, own, outer, byRuntime);
    const bool isScoped =
        code.size() > 1 && !std::ranges::includes(outer, effectsOf(section.body).assigned);
    sections.push_back(isScoped ? Codes{block(statements)} : statements);
    spell.spelled.merge(own.spelled);
  }
  return sections;
}

} // namespace looplift::codegen
