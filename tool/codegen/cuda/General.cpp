#include "codegen/cuda/General.h"

#include "codegen/cuda/Summing.h"
#include "codegen/cuda/Views.h"
#include "codegen/cuda/Windows.h"
#include "ir/site/Checks.h"
#include "ir/site/Guesses.h"

namespace looplift::codegen {
namespace {

using namespace ir;

/// How far a bound of type `int` can go towards one end of that type.
std::int64_t furthest(Expr bound, std::int64_t end) {
  const Polynomial value = polynomialOf(bound);
  const std::int64_t offset = value.coefficient({});
  if (value == offset)
    return offset;
  const bool isShifted = anyOf(bound, [&](Expr part) {
    return part->type == Type::I32 && value == Polynomial::atom(part) + offset;
  });
  return isShifted ? end + offset : end;
}

/// A thread's iterations differ along the last axis of its box.
Code forIterations(std::size_t axes, const Codes &body) {
  const Code last = runtime(std::string("along") + "XXYZ"[axes]);
  return forLoop({}, method("place", "more", {last}), method("place", "next", {last}), body);
}

/// Adds a parameter for each array of each scatter, and gives the code of the Reduces into arrays.
RuntimeStatement addScatters(KernelFrame &frame, const Codes &places) {
  const std::vector<Scatter> &scatters = frame.setting.launch.scatters;
  std::map<std::pair<const Scatter *, Array>, Code> records;
  for (const auto &[scatter, place] : llvm::zip(scatters, places))
    for (const Array &array : scatter.arrays) {
      const Code &name = records[{&scatter, array}] =
          frame.spell.names.fresh(array.name() + "_additions");
      frame.addParameter(instance(runtime("Additions"), typesOf(scatter)), name,
                         method(place, "into", {frame.setting.host.arrays.at(array)}));
    }
  return [&scatters, records](Spelling &spell, const Stmt &reduce) {
    const Codes addition{spell(reduce.target), spell(reduce.value)};
    if (reduce.reduction.order == Reduction::Order::Atomic)
      return statement(call(runtime("atomicAdd"), addition));
    const Scatter &scatter =
        *llvm::find_if(scatters, [&](const Scatter &one) { return one.takes(reduce); });
    return statement(method(records.at({&scatter, arrayOf(reduce.target)}), "add",
                            {spell(scatter.slot), addition[0], addition[1]}));
  };
}

/// The code by which a kernel's threads make their checks.
class CheckCode {
public:
  /// Adds the variables that are no values of the host to `given`.
  CheckCode(KernelFrame &frame, ExprSet &given) {
    if (!hasChecks(frame.setting.launch))
      return;
    const Speculation &shared = frame.setting.site.speculation;
    checks = frame.spell.names.fresh("checks");
    horizon = frame.spell.names.fresh("horizon");
    frame.addParameter(runtime("Checks"), checks, frame.setting.host.checks);
    for (const auto &[value, code] : {std::pair(shared.hasFailed, method(checks, "failed")),
                                      std::pair(shared.horizon, horizon)})
      if (value) {
        frame.spell.bound[value] = code;
        given.insert(value);
      }
  }

  /// A Require or a Visit.
  Code operator()(Spelling &spell, const Stmt &stmt) const {
    if (stmt.kind == Stmt::Kind::Visit)
      return statement(stmt.limit ? method(checks, "match", {spell.widened(stmt.limit)})
                                  : spell(stmt.value));
    const Codes failing{
        statement(method(checks, "fail", markOf(stmt) ? Codes{number(markOf(stmt))} : Codes())),
        {Form::Goto, End, {}}};
    return stmt.value == boolean(false) ? block(failing)
                                        : ifThen(spell(unary(Op::Not, stmt.value)), failing);
  }

  /// Gives the sections of one iteration the end that its checks jump to.
  [[nodiscard]] static Codes withEnd(const Codes &sections, const Box &box) {
    const Body code = joined(box.code);
    return hasRequire(code) || !windowsOf(code).empty()
               ? Codes{block(sections), {Form::Label, End, {}}}
               : sections;
  }

  [[nodiscard]] Codes unlessFailed(const Codes &work) const {
    return checks ? Codes{declaration("const long", horizon, method(checks, "horizon")),
                          ifThen(infix(horizon, Op::Greater, "0"), work)}
                  : work;
  }

  static constexpr const char *End = "checked";

private:
  Code checks;
  Code horizon;
};

} // namespace

Codes declareCounters(const Box &box, Spelling &spell) {
  Codes counters;
  for (std::size_t at = box.axes.size(); at-- > 0;) {
    const Axis &axis = box.axes[at];
    if (axis.counter->type == Type::I32 && axis.limit->type == Type::I32 && axis.step > 0)
      spell.limits[axis.counter] = {furthest(axis.first, INT32_MIN),
                                    furthest(axis.limit, INT32_MAX) - 1};
    counters.push_back(declaration(constant(typeOf(axis.counter->type)),
                                   spell.names.of(axis.counter),
                                   method("place", std::string(1, "xyz"[at]),
                                          axis.step == 1 ? Codes() : Codes{number(axis.step)})));
  }
  return counters;
}

Codes typesOf(const Scatter &scatter) { return {typeOf(scatter.cell), typeOf(scatter.addend)}; }

GeneralKernel defineGeneralKernel(const Setting &setting, const Codes &scatters) {
  const Launch &launch = setting.launch;
  KernelFrame frame(setting, {"Index", "boxes", "place"});
  frame.parameters.push_back(
      typed(qualified("const __grid_constant__",
                      instance(runtime("BoxTable"), {"Index", number(std::ssize(launch.boxes))})),
            "boxes"));
  Body code = launch.results.start;
  ExprSet given;
  for (const Box &box : launch.boxes) {
    ir::append(code, joined(box.code));
    given.merge(countersOf(box));
  }
  if (launch.waves) {
    frame.parameters.push_back(typed(runtime("Waves"), frame.spell.names.fresh("waves")));
    given.insert(launch.waves->counter);
  }
  const CheckCode checks(frame, given);
  // What other threads have stored in an earlier wave must be loaded anew.
  addArrays(frame, code, launch.waves ? Aliasing::OfWritten : Aliasing::AsPlanned);
  frame.addValues(code, given);
  const RuntimeStatement intoArrays = addScatters(frame, scatters);
  const RuntimeStatement intoSums = addStoredSums(frame);
  const RuntimeStatement inWindows = addWindows(frame, code, CheckCode::End);
  const RuntimeStatement byRuntime = [&](Spelling &spell, const Stmt &stmt) {
    if (isWindowTest(stmt))
      return inWindows(spell, stmt);
    return stmt.kind != Stmt::Kind::Reduce
               ? checks(spell, stmt)
               : (isOrderedSum(stmt) ? intoSums : intoArrays)(spell, stmt);
  };
  const Code place =
      declaration(instance(runtime("Place"), {"Index"}), "place", method("boxes", "place"));
  const Code wave = launch.waves ? frame.spell.names.of(launch.waves->counter) : Code();
  if (!wave)
    frame.start.push_back(place);
  const ExprSet reduced = frame.addResults();

  GeneralKernel result;
  SharedBodies shared(setting.definitions);
  for (const Box &box : launch.boxes) {
    Spelling spell = frame.spell;
    const Codes counters = declareCounters(box, spell);
    result.bodies.push_back(
        shared.add(counters, box.code, spellSections(box.code, spell, reduced, byRuntime)));
  }
  std::vector<Codes> bodies;
  for (auto &[counters, sections] : shared.all()) {
    const std::size_t axes = counters.size();
    const auto box = llvm::find(result.bodies, std::ssize(bodies)) - result.bodies.begin();
    append(counters, CheckCode::withEnd(sections, launch.boxes[box]));
    bodies.push_back({forIterations(axes, counters)});
  }

  Codes work = checks.unlessFailed(dispatch(member("place", "body"), bodies));
  if (wave) {
    work.insert(work.begin(), place);
    work = {forLoop(assignment(typed("long", wave), member("waves", "first")),
                    method("waves", "begins", {wave}), {Form::Prefix, "++", {wave}}, work)};
  }
  Codes body = frame.spell.defineTables();
  for (const Codes &part : {frame.start, work, frame.end()})
    append(body, part);
  result.name = setting.definitions.define(setting.stem, [&](const Code &name) {
    return withTypeParameter("Index",
                             kernel({runtime("blockThreads"), number(launch.residentBlocks)}, name,
                                    frame.parameters, body));
  });
  result.arguments = frame.arguments;
  return result;
}

ResultsType defineResultsType(const Results &results, Definitions &definitions,
                              const std::string &name) {
  Names members(definitions.usersNames);
  members.fresh("merge");
  Spelling spell(Names(definitions.usersNames), Spelling::Side::Program);
  for (const char *own : {"left", "right", "both"})
    spell.names.fresh(own);
  ResultsType type;
  Codes fields;
  ExprSet merged;
  for (const Results::Member &one : results.members) {
    const Code &field = type.members[one.own] = members.of(one.own);
    fields.push_back(declaration(typeOf(one.own->type), field, spell(one.identity)));
    spell.bound[one.left] = member("left", field);
    spell.bound[one.right] = member("right", field);
    spell.bound[one.own] = member("both", field);
    merged.insert(one.own);
  }
  const Codes merging = spellStatements(results.merge, spell, merged);
  type.name = definitions.define(name, [&](const Code &self) {
    Codes body{declaration(self, "both")};
    append(body, merging);
    body.push_back(returning("both"));
    Codes all = fields;
    all.push_back(line(""));
    all.push_back(function(
        qualified("__host__ __device__ static", self), "merge",
        {typed(constant(self), reference("left")), typed(constant(self), reference("right"))},
        body));
    return structure(self, all);
  });
  return type;
}

Kernel defineEpilogue(const Setting &setting) {
  const ThreadCode &code = setting.launch.boxes[0].code;
  KernelFrame frame(setting, {"Index", "runs"});
  addArrays(frame, joined(code), Aliasing::Possible);
  frame.addValues(joined(code), {});
  SharedBodies shared(setting.definitions);
  shared.add({}, code, spellSections(code, frame.spell));
  Codes body = frame.spell.defineTables();
  append(body, frame.start);
  append(body, shared.all()[0].sections);

  Codes members{statement(assignment("using Index", "long")), declaration("bool", "runs")};
  for (const Code &parameter : frame.parameters)
    members.push_back(statement(parameter));
  members.push_back(line(""));
  members.emplace_back(Form::Function, "",
                       Codes{"__device__ void operator()() const", block(body)});
  return {setting.definitions.define(setting.stem + "_epilogue",
                                     [&](const Code &name) { return structure(name, members); }),
          frame.arguments};
}

} // namespace looplift::codegen
