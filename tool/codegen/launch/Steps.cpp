#include "codegen/launch/Steps.h"

#include "codegen/cuda/Pipelines.h"
#include "codegen/launch/Loads.h"

namespace looplift::codegen {
namespace {

using namespace ir;

class StepBuilder {
public:
  StepBuilder(const Step &step, const Setting &setting)
      : kernels(definePipelines(setting, step)), step(step), host(setting.host), spell(host.spell) {
  }

  Code begin(const Code &mostBlocks) {
    Codes plans;
    for (const auto &[pipeline, name] : llvm::zip(step.pipelines, kernels.names))
      plans.push_back(planOf(pipeline, name));
    const Code uses = list(qualified("static const", runtime("FieldUse")), "uses", usesOf());
    const Code all = list(qualified("static const", runtime("PipelinePlan")), "plans", plans);
    const Code form = spell.names.fresh("form");
    code.push_back(
        declaration(qualified("static const", runtime("StepForm")),
                    braces({number(step.wrappedAxes()), number(kernels.values), uses, all}, form)));

    Codes boxes;
    for (const Stage &stage : step.stages)
      boxes.push_back(spell(boxOf({stage.box.begin(), stage.box.end()})));
    const Code stages = list(constant(instance(runtime("Box"), {"3"})), "stages", boxes);
    Codes members{form, stages, list(constant(runtime("StepField")), "fields", fieldsOf())};
    if (mostBlocks)
      members.push_back(mostBlocks);

    Codes conditions = checkWraps(stages);
    conditions.push_back(method("launch", "beginStep", {braces(members)}));
    Codes arguments{instance(kernels.names[0], {"int"}), braces({}, runtime("PipelineTable"))};
    append(arguments, kernels.arguments);
    code.push_back(ifThen(allOf(conditions),
                          {statement(method("launch", "givePipelineArguments", arguments))}));
    return block(code);
  }

  const PipelineKernels kernels;

private:
  Code list(const Code &type, const char *wanted, const Codes &items) {
    const Code name = spell.names.fresh(wanted);
    code.push_back(declaration(type, subscript(name, {}), braces(items)));
    return name;
  }

  [[nodiscard]] Code planOf(const Pipeline &pipeline, const Code &kernel) const {
    const auto [width, height] = step.tileOf(pipeline.shape);
    std::int64_t spared = 0;
    for (const std::size_t array : pipeline.spared)
      spared |= std::int64_t{1} << array;
    Codes sources;
    for (const std::size_t source : pipeline.sources)
      sources.push_back(number(static_cast<std::int64_t>(source)));
    return braces({call(runtime("addressOfKernel"), {instance(kernel, {"int"})}),
                   number(pipeline.steps),
                   braces({number(width), number(height), number(pipeline.shape.threads()),
                           number(pipeline.shape.residentBlocks), number(pipeline.sharedBytes)}),
                   spellReach(pipeline.halo), number(pipeline.lead + pipeline.lag), number(spared),
                   truth(pipeline.looksAhead), truth(pipeline.needsEqualValues), braces(sources)});
  }

  [[nodiscard]] Codes usesOf() const {
    Codes uses;
    for (std::int64_t at = 0; const Stage &stage : step.stages) {
      std::map<std::size_t, Reach> reaches;
      for (const auto &[tap, value] : stage.taps)
        reaches[tap.field].cover(tap.offset);
      for (const auto &[field, output] : stage.outputs)
        reaches.try_emplace(field);
      for (const auto &[field, reach] : reaches)
        uses.push_back(braces({number(at), number(static_cast<std::int64_t>(field)),
                               truth(stage.outputs.contains(field)), spellReach(reach)}));
      ++at;
    }
    return uses;
  }

  Codes fieldsOf() {
    Codes fields;
    for (const auto &[buffer, type] : step.fields) {
      Codes strides;
      for (const Polynomial &stride : buffer.strides)
        strides.push_back(spell.widened(stride));
      fields.push_back(braces({host.arrays.at(buffer.array), number(sizeOf(type)),
                               spell.widened(buffer.origin), braces(strides)}));
    }
    return fields;
  }

  /// The answer is kept, since it takes a trip for each cell along an axis.
  Codes checkWraps(const Code &stages) {
    Codes tests;
    ExprSet key;
    for (std::int64_t at = 0; const Stage &stage : step.stages) {
      for (const auto &[axis, value, by] : stage.wraps) {
        const Expr counter = stage.counters[axis];
        Spelling own = spell;
        const Code parameter = typed(typeOf(counter->type), own.names.of(counter));
        const Code range = subscript(member(subscript(stages, number(at)), "ranges"),
                                     number(static_cast<std::int64_t>(axis)));
        tests.push_back(
            call(runtime("wrapsRound"),
                 {range, number(by), lambda({parameter}, {}, {returning(own(value))})}));
        addStorage(value, key);
        addStorage(stage.box[axis].code(), key);
        key.erase(counter);
      }
      ++at;
    }
    if (tests.empty())
      return {};
    const Code holds = spell.names.fresh("wraps");
    code.push_back(declaration("static bool", holds, key.empty() ? allOf(tests) : truth(false)));
    if (!key.empty()) {
      const Code last = spell.names.fresh("key");
      code.push_back(ifWith(
          typed(qualified("static", instance(runtime("LastKey"), {number(std::ssize(key))})), last),
          method(last, "changesTo", {keyOf(key, spell)}),
          {statement(assignment(holds, allOf(tests)))}));
    }
    return {holds};
  }

  const Step &step;
  Host &host;
  Spelling &spell;
  Codes code;
};

} // namespace

void addStep(const Step &step, const Setting &setting, std::vector<LaunchCode> &launches) {
  StepBuilder builder(step, setting);
  LaunchCode &last = launches[step.lastLaunch];
  // What comes before the start of its kernel may move the arrays.
  Codes &start = launches[step.firstLaunch].start;
  start.insert(start.end() - 1,
               builder.begin(setting.results ? method(last.boxes, "blocks") : Code()));
  last.start.push_back(statement(method("launch", "endStep")));
  for (const Code &name : builder.kernels.names)
    last.kernels.push_back(name.text());
}

} // namespace looplift::codegen
