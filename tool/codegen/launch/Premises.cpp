#include "codegen/launch/Premises.h"

#include "codegen/launch/Loads.h"
#include "codegen/launch/Traces.h"
#include "ir/site/Checks.h"
#include "ir/site/Guesses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>

namespace looplift::codegen {
namespace {

using namespace ir;

/// An array with more touches is recalled.
constexpr std::size_t FewTouches = 7;

/// The arguments of reads(), writes() or overwrites(), but for those at the end that are the usual.
std::vector<Expr> argumentsOf(const Touch::Cells &cells) {
  std::vector<Expr> arguments{boxOf(cells.box), stridesOf(cells.strides), offsetsOf(cells.offsets)};
  if (cells.offsets != std::set{std::vector<std::int64_t>(cells.box.size())})
    return arguments;
  arguments.resize(cells.strides.size() == 1 ? 1 : 2);
  return arguments;
}

std::vector<Expr> valuesOf(const Touch &touch) {
  if (const auto *cells = std::get_if<Touch::Cells>(&touch.shape))
    return argumentsOf(*cells);
  const auto &[rows, bytes, fills] = std::get<Touch::Bytes>(touch.shape);
  std::vector<Expr> values;
  for (const Interval &row : rows)
    values.push_back(row.code());
  values.push_back(bytes.code());
  if (fills)
    values.push_back(fills);
  return values;
}

void countIn(const std::vector<const Touch *> &touches, SharedValues &shared) {
  ExprSet conditions;
  for (const Touch *touch : touches) {
    if (conditions.insert(touch->when).second)
      shared.count(touch->when);
    for (const Expr value : valuesOf(*touch))
      shared.count(value);
  }
}

} // namespace

bool mayInspect(const SiteIR &site) {
  return !site.premises.inspectors.empty() && !site.needsInspector();
}

bool mayRetry(const SiteIR &site) { return mayInspect(site) || !guessedArrays(site).empty(); }

Code announceInspectors(const SiteIR &site) {
  const char *optional = guessedArrays(site).empty() ? "canInspect" : "canInspectGuesses";
  return statement(method("launch", prefersInspector(site) ? "preferInspector" : optional));
}

PremiseCode::PremiseCode(const SiteIR &site, Host &host, SharedValues &shared)
    : site(site), host(host), spell(host.spell), shared(shared) {
  std::set<Check> seenChecks;
  for (const Check &check : site.premises.checks)
    if (seenChecks.insert(check).second) {
      checks.insert(std::ranges::upper_bound(checks, check.risk, {}, &Check::risk), check);
      shared.count(check.holds);
    }
  std::set<Touch> seen;
  for (const Touch &touch : site.premises.touches)
    if ((!touch.coarse || mayInspect(site)) && seen.insert(touch).second)
      touches.push_back(&touch);
  findRecalled();
  countIn(touches, shared);
}

void PremiseCode::findRecalled() {
  std::map<Array, std::size_t> counts;
  for (const Touch *touch : touches) {
    const auto *cells = std::get_if<Touch::Cells>(&touch->shape);
    counts[touch->array] += cells ? cells->offsets.size() : 1;
  }
  std::set<Array> unsettled = guessedArrays(site);
  for (const Inspector &inspector : site.premises.inspectors) {
    for (const Touch &touch : inspector.touches)
      unsettled.insert(touch.array);
    forEachStmt(inspector.body, [&](const Stmt &stmt) {
      if (stmt.kind == Stmt::Kind::Visit)
        unsettled.insert(arrayOf(stmt.target));
    });
  }
  for (const Touch *touch : touches)
    if (touch->coarse)
      unsettled.insert(touch->array);
  const auto isRecalled = [&](const Touch *touch) {
    return counts.at(touch->array) > FewTouches && !unsettled.contains(touch->array);
  };
  std::ranges::copy_if(touches, std::back_inserter(recalled), isRecalled);
  std::erase_if(touches, isRecalled);
  for (const Touch *touch : recalled) {
    addStorage(touch->when, keys[touch->array]);
    for (const Expr value : valuesOf(*touch))
      addStorage(value, keys[touch->array]);
  }
}

Code PremiseCode::spellTouch(const Touch &touch, const SharedValues &values, Codes &before) {
  Codes arguments;
  for (const Expr value : valuesOf(touch)) {
    values.define(value, spell, before);
    arguments.push_back(spell.widened(value));
  }
  const Code &array = host.arrays.at(touch.array);
  if (const auto *cells = std::get_if<Touch::Cells>(&touch.shape))
    return statement(method(
        array, cells->fills ? "overwrites" : (touch.writes ? "writes" : "reads"), arguments));

  const auto &shape = std::get<Touch::Bytes>(touch.shape);
  const auto bytes = arguments.begin() + std::ssize(shape.rows);
  const Code use = runtime(touch.writes ? "Write" : "Read");
  return statement(
      method(array, "touch",
             {shape.fills ? conditional(arguments.back(), runtime("Overwrite"), use) : use,
              runtime(touch.guessed ? "Guessed" : (touch.certain ? "Certain" : "Possible")),
              braces({arguments.begin(), bytes}), *bytes}));
}

/// Touches under one condition share an `if`.
Codes PremiseCode::spellTouches(const std::vector<const Touch *> &some,
                                const SharedValues &values) {
  llvm::MapVector<Expr, Codes, std::map<Expr, unsigned>> zones;
  Codes code;
  for (const Touch *touch : some) {
    values.define(touch->when, spell, code);
    Code line = spellTouch(*touch, values, code);
    if (touch->coarse)
      line = ifThen(prefix(Op::Not, inspecting), {line});
    else if (const auto flag = outdated.find(touch->array); flag != outdated.end())
      line = ifThen(flag->second, {line});
    zones[touch->when].push_back(line);
  }
  for (const auto &[when, lines] : zones)
    append(code, when == boolean(true) ? lines : Codes{ifThen(spell(when), lines)});
  return code;
}

void PremiseCode::addChecks(bool ofFootprints, Codes &code) {
  static constexpr std::array reasons{"unmet::bounds",       "unmet::filling",
                                      "unmet::folding",      "unmet::subscripts",
                                      "unmet::independence", "unmet::flushing"};
  for (const auto &[holds, risk] : checks) {
    if (ofFootprints != (risk <= Check::Risk::Folded))
      continue;
    shared.define(holds, spell, code);
    code.push_back(
        statement(method("launch", ofFootprints ? "requireForFootprints" : "require",
                         {spell(holds), runtime(reasons.at(static_cast<std::size_t>(risk)))})));
  }
}

/// In a function of their own, as nvcc drops a lambda's attributes.
Codes PremiseCode::spellRecalled() {
  Codes code;
  Codes parameters;
  Codes arguments;
  Code any;
  ExprSet values;
  for (const auto &[array, key] : keys) {
    const Code &handle = host.arrays.at(array);
    const Code &flag = outdated[array] = spell.names.fresh(handle.text() + "_outdated");
    code.push_back(declaration("const bool", flag,
                               prefix(Op::Not, method(handle, "recall", {keyOf(key, spell)}))));
    append(parameters, {typed("bool", flag), typed(runtime("Array"), reference(handle))});
    append(arguments, {flag, handle});
    any = any ? infix(any, Op::Or, flag) : flag;
    values.insert(key.begin(), key.end());
  }
  for (const Expr value : values) {
    parameters.push_back(typed(typeOf(value->type), spell(value)));
    arguments.push_back(spell(value));
  }
  const llvm::SaveAndRestore apart(spell.bound, {});
  SharedValues own;
  countIn(recalled, own);
  const Code type = spell.names.fresh("Footprints");
  const Code give =
      function("LOOPLIFT_RARE static void", "give", parameters, spellTouches(recalled, own));
  code.push_back(
      ifThen(any, {structure(type, {give}), statement(call(within(type, "give"), arguments))}));
  return code;
}

Codes PremiseCode::spellInspectors() {
  const auto byRuntime = [&](Spelling &self, const Stmt &stmt) {
    if (stmt.kind == Stmt::Kind::Require)
      return ifThen(self(unary(Op::Not, stmt.value)), {returning(truth(false))});
    Codes rows;
    for (std::size_t row = 0; row < bufferOf(stmt.target).rows; ++row)
      rows.push_back(self(stmt.target[0][row]));
    return statement(
        method(host.arrays.at(arrayOf(stmt.target)), stmt.limit ? "claim" : "visit",
               {runtime(stmt.value == boolean(true) ? "Write" : "Read"), braces(rows),
                self.widened(byteOf(stmt.target)),
                stmt.limit ? self.widened(stmt.limit) : number(sizeOf(stmt.target->type))}));
  };
  Codes code;
  Codes slots;
  Codes slices;
  std::set<Array> steering;
  ExprSet key;
  std::vector<const Touch *> found;
  const Code trusts = method("launch", "trustsFootprints");
  const Expr hasFailed = site.speculation.hasFailed;
  if (hasFailed)
    spell.bound[hasFailed] = prefix(Op::Not, trusts);
  for (const Inspector &inspector : site.premises.inspectors) {
    ExprSet outer;
    for (const Interval &slot : inspector.slots) {
      outer.insert(slot.code());
      code.push_back(declaration(typeOf(Type::Range), slots.emplace_back(spell(slot.code()))));
    }
    std::ranges::set_difference(parametersOf(inspector.body), outer, std::inserter(key, key.end()));
    steering.insert(inspector.steering.begin(), inspector.steering.end());
    llvm::append_range(found, llvm::make_pointer_range(inspector.touches));
    loadBy(Loader::Look, spell);
    const Codes slice = spellStatements(inspector.body, spell, outer, byRuntime);
    append(slices, site.premises.inspectors.size() > 1 ? Codes{block(slice)} : slice);
    loadBy(Loader::Read, spell);
  }
  slices.push_back(returning(truth(true)));
  key.erase(hasFailed);

  Codes inspection;
  for (const Array &array : steering)
    inspection.push_back(statement(method(host.arrays.at(array), site.arrays.at(array).written
                                                                     ? "steersBySparedMembers"
                                                                     : "steersInspector")));
  if (llvm::any_of(site.premises.inspectors, [](const Inspector &inspector) {
        return inspector.preferred && !std::ranges::all_of(inspector.touches, &Touch::certain);
      }))
    inspection.push_back(statement(method("launch", "inspectBothArms")));
  if (!mayLeaveEarly(site) && inspectsPastExits(site))
    inspection.push_back(statement(method("launch", "inspectPastExits")));
  Codes arguments{keyOf(key, spell), lambda({}, {}, slices)};
  append(arguments, slots);
  inspection.push_back(statement(method("launch", "inspect", arguments)));
  append(inspection, spellTouches(found, {}));
  code.push_back(ifThen(inspecting ? allOf({inspecting, trusts}) : trusts, inspection));
  return code;
}

Codes PremiseCode::build() {
  Codes code;
  Codes functions;
  std::ranges::transform(site.glibcCalls, std::back_inserter(functions), text);
  if (!functions.empty())
    code.push_back(statement(method("launch", "requireHostLibm", {braces(functions)})));
  if (mayInspect(site)) {
    inspecting = spell.names.fresh("inspecting");
    code.push_back(declaration("const bool", inspecting, method("launch", "boxesTooCoarse")));
  }
  addChecks(true, code);
  append(code, spellTouches(touches, shared));
  if (!recalled.empty())
    append(code, spellRecalled());
  if (!site.premises.inspectors.empty())
    append(code, spellInspectors());
  for (const Body &trace : site.premises.traces) {
    const Code holds = spellTrace(trace, "WrittenBeforeRead", spell, code);
    code.push_back(
        statement(method("launch", "requireForFootprints", {holds, runtime("unmet::filling")})));
  }
  addChecks(false, code);
  return code;
}

} // namespace looplift::codegen
