#include "codegen/Phases.h"

#include "codegen/Offers.h"
#include "codegen/Rider.h"
#include "codegen/Tuned.h"
#include "codegen/Work.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace looplift::codegen {
namespace {

using namespace ir;
using analysis::Array;
using analysis::Result;
using plan::Piece;

/// More are listed anew only when a value that they depend on has changed.
constexpr std::size_t FewBoxes = 3;

/// For a phase of several boxes, which are all rectangular.
ExprSet parametersOfBoxes(const plan::Phase &phase) {
  ExprSet values;
  for (const plan::Group &group : phase.groups) {
    addStorage(group.pieces[0]->part.guard, values);
    for (const Stmt *loop : group.pieces[0]->axes) {
      addStorage(loop->value, values);
      addStorage(loop->limit, values);
    }
  }
  for (const std::vector<Polynomial> &strides : phase.sharedStrides)
    for (const Polynomial &stride : strides)
      addStorage(stride.toExpr(), values);
  return values;
}

class PhaseWriter {
public:
  PhaseWriter(const plan::Site &site, const plan::Options &options, HostPrinter &printer,
              DefineKernel defineKernel)
      : plan(site.plan), division(plan.division), printer(printer), defineKernel(defineKernel),
        isTuned(!site.rare && !options.disabled.contains("narrow-indices")) {}

  PhaseCode write(const CodePrinter &names) {
    std::vector<Setting> settings;
    settings.reserve(plan.phases.size());
    for (const plan::Phase &phase : plan.phases)
      settings.push_back({plan, phase, names, printer, printer.claim("phase")});
    for (std::size_t at = 0; at < settings.size(); ++at)
      addPhase(settings[at], isTuned && settings[at].phase.carriesNext
                                 ? std::optional(addRider(settings[at + 1]))
                                 : std::nullopt);
    return std::move(code);
  }

private:
  Rider addRider(const Setting &setting) {
    const RiderCode rider = writeRider(setting);
    return {defineKernel(setting.phase, rider.text, "_rider"), setting.boxes, rider.passed};
  }

  std::string addBox(const plan::Group &group, int body) {
    const Piece &piece = *group.pieces.front();
    std::vector<std::string> axes;
    for (const Stmt *loop : piece.axes)
      axes.push_back(
          piece.accesses.isRectangular(*loop)
              ? fmt::format("{{{}, {}, {}}}", printer.print(loop->value),
                            printer.print(loop->limit), loop->step)
              : fmt::format(
                    "{{0, {}.last, 1}}",
                    printer.print(plan.checks.at(&piece).footprint.extents.at(loop).code())));
    std::string rest = plan::isPlainSum(group) ? ", true" : "";
    if (piece.part.guard != boolean(true) || !rest.empty())
      rest.insert(0, ", " + printer.print(piece.part.guard));
    return fmt::format("add({}, {:#x}, {{{}}}{});\n", body, group.follows, fmt::join(axes, ", "),
                       rest);
  }

  std::string listBoxes(const plan::Phase &phase, const Kernel &kernel, const std::string &boxes) {
    std::string text = boxes + ".clear();\n";
    for (std::size_t at = 0; at < phase.groups.size(); ++at)
      text += boxes + "." + addBox(phase.groups[at], kernel.bodies[at]);
    for (const std::vector<Polynomial> &strides : phase.sharedStrides) {
      std::vector<std::string> texts;
      texts.reserve(strides.size());
      for (const Polynomial &stride : strides)
        texts.push_back(printer.print(stride.toExpr()));
      text += fmt::format("{}.shareStrides({{{}}});\n", boxes, fmt::join(texts, ", "));
    }
    return text;
  }

  void addBoxes(const plan::Phase &phase, const Kernel &kernel, const std::string &boxes) {
    code.preparation += fmt::format("static Boxes<{}> {};\n", phase.groups.size(), boxes);
    const std::string list = listBoxes(phase, kernel, boxes);
    const ExprSet key = phase.groups.size() > FewBoxes ? parametersOfBoxes(phase) : ExprSet();
    code.preparation +=
        key.empty()
            ? list
            : fmt::format("if (static LastKey<{0}> {1}; {1}.changesTo({{{2}}})) {{\n{3}}}\n",
                          key.size(), printer.claim(boxes + "_key"), printer.keyOf(key), list);
    code.preparation += fmt::format(
        "launch.require({}.fit(), \"it has too many iterations for one launch\");\n", boxes);
    for (std::size_t at = 0; at < phase.groups.size(); ++at)
      for (const Piece *piece : phase.groups[at].pieces)
        for (const plan::NestName &nest : plan::nestsIn(*piece))
          code.boxesOfNests.emplace_back(nest, fmt::format("{}[{}]", boxes, at));
  }

  /// The heads of an `if` and its `else if`s, up to the last `else`.
  std::string addTuned(const Setting &setting, const General &general,
                       const std::optional<Rider> &rider) {
    std::string choice;
    for (const Tuned &tuned : writeTuned(setting, general, rider)) {
      const std::string name = defineKernel(setting.phase, tuned.text, "_" + tuned.suffix);
      code.preparation += named(tuned.preparation, name);
      if (!tuned.blocks.empty())
        mostBlocks = fmt::format("greatest({}, {})", mostBlocks, tuned.blocks);
      choice += named(fmt::format("if (launch.narrow() && {}.narrow() && {}) {{\n{}}} else ",
                                  setting.boxes, tuned.condition, tuned.launch),
                      name);
    }
    return choice;
  }

  void addPhase(const Setting &setting, const std::optional<Rider> &rider) {
    const std::string &boxes = setting.boxes;
    const Kernel kernel = writeKernel(setting);
    const std::string name = defineKernel(setting.phase, kernel.text, "");
    addBoxes(setting.phase, kernel, boxes);
    const Piece &last = *setting.phase.groups.back().pieces.back();
    mostBlocks = boxes + ".blocks()";
    std::string run = isTuned ? addTuned(setting, {kernel, name}, rider) : "";
    std::string arguments = kernel.passed;
    std::string afterwards;
    for (const Argument &argument : kernel.arguments)
      arguments += ", " + pass(argument, last, name, boxes, afterwards);
    const auto general = [&](const char *index) {
      return fmt::format("{{\nlaunch.run({0}<{1}>, {2}.grid(), {2}{3});\n}}", name, index, boxes,
                         arguments);
    };
    if (isTuned) {
      code.launches += writeOffers(setting, [&](const std::string &text) {
        return defineKernel(setting.phase, text, "_steps");
      });
      run += fmt::format("if (launch.narrow() && {}.narrow()) {} else ", boxes, general("int"));
    }
    const std::string batches =
        fmt::format("while ({}.nextBatch()) {}\n", boxes,
                    run.empty() ? general("long") : "{\n" + run + general("long") + "\n}");
    code.launches += last.solved ? fmt::format("for (long wave = 0; wave <= {}; ++wave) {{\n{}}}\n",
                                               lastWave(last), batches)
                                 : batches;
    code.launches += afterwards;
    takeResults(last, kernel, boxes);
  }

  std::string lastWave(const Piece &piece) {
    std::string text = tripsOf(*piece.solved, printer) + " - 1";
    for (std::size_t at = 0; at < piece.threads.size(); ++at)
      text +=
          fmt::format(" + {} * ({} - 1)", piece.weights[at], tripsOf(*piece.threads[at], printer));
    return text;
  }

  std::string additionsEach(const Piece &piece, const Array &array) {
    std::vector<std::string> counts;
    for (const analysis::Access &access : piece.accesses.all) {
      if (access.array != array || !access.writes)
        continue;
      counts.emplace_back("1L");
      for (const Stmt *loop : access.context.loops)
        if (!piece.isThread(*loop))
          counts.back() += " * " + tripsOf(*loop, printer);
    }
    return fmt::format("({})", fmt::join(counts, " + "));
  }

  /// The argument's text. Adds what it needs beforehand to the preparation.
  std::string pass(const Argument &argument, const Piece &piece, const std::string &kernel,
                   const std::string &boxes, std::string &afterwards) {
    const std::string array = argument.array.root ? printer.nameOf(argument.array) : "";
    const std::string own = array.empty() ? "" : printer.claim(array + "_room");
    switch (argument.kind) {
    case Argument::Kind::Scatter:
      code.preparation += fmt::format("const auto {} = launch.scatter<{}>({}[0].cells() * {});\n",
                                      own, scatterTypes(piece, argument.array), boxes,
                                      additionsEach(piece, argument.array));
      afterwards += fmt::format("launch.apply({});\n", own);
      return own + ", " + additionsEach(piece, argument.array);
    case Argument::Kind::Scratch: {
      const std::string used =
          printer.print(plan.checks.at(&piece).footprint.privateBytes.at(argument.array).code());
      const Type type = piece.firstWriteTo(argument.array).load->type;
      code.preparation +=
          fmt::format("const auto {} = launch.scratch<{}>({}[0].cells() * ({}.size() / {} + 1));\n",
                      own, ir::spell(type), boxes, used, sizeOf(type));
      return fmt::format("{}, {}.first / {}", own, used, sizeOf(type));
    }
    case Argument::Kind::Candidates: {
      const std::string replay = replays[argument.variable] =
          printer.claim(argument.variable->name + "_replay");
      code.preparation += fmt::format("const Replay<{}> {}(launch, {}[0].cells());\n",
                                      ir::spell(argument.variable->type), replay, boxes);
      return replay + ".candidates";
    }
    case Argument::Kind::Results:
      code.preparation +=
          fmt::format("const auto {1}_results = launch.results<{0}_results>({2}{3});\n", kernel,
                      boxes, mostBlocks, division.waits() ? "" : ", Unfetched");
      code.fetches += fmt::format("const auto {0}_total = launch.fetch({0}_results);\n", boxes);
      return boxes + "_results";
    case Argument::Kind::Wave:
      break;
    }
    return "wave";
  }

  void takeResults(const Piece &piece, const Kernel &kernel, const std::string &boxes) {
    const std::string total = boxes + "_total";
    for (const auto &[variable, final] : piece.part.finals) {
      const Kernel::Member &member = kernel.members.at(variable);
      if (const auto kept = division.keptSums.find(final); kept != division.keptSums.end())
        code.preparation +=
            fmt::format("launch.require({}.blocks() > 0, \"a sum that it uses is empty\");\n",
                        boxes) +
            printer.constant(
                kept->second,
                fmt::format("{0}_results.kept(offsetof(decltype({0}_results)::Type, {1}))", boxes,
                            member.name));
      const Expr found = ir::variable("", variable->type);
      printer.spellAs(found, total + "." + member.name);
      const auto entry = piece.part.initial.find(variable);
      const Expr before = entry == piece.part.initial.end() ? found : entry->second;
      const auto result = std::ranges::find(piece.results, variable, &Result::variable);
      std::string value = member.order.empty()
                              ? printer.print(binary(result->op, before, found))
                              : fmt::format("{}.{} < 0 ? {} : {}", total, member.order,
                                            printer.print(before), printer.print(found));
      if (replays.contains(variable))
        value = fmt::format("{0}.{1}_nan || isNaN({2}) ? {3}.run(launch, {2}, {4}, {5}) : {6}",
                            total, member.name, printer.print(before), replays[variable],
                            result->op >= Op::Greater,
                            result->op == Op::GreaterEqual || result->op == Op::LessEqual, value);
      code.fetches += printer.constant(final, value);
    }
  }

  const plan::SitePlan &plan;
  const plan::Division &division;
  HostPrinter &printer;
  DefineKernel defineKernel;
  /// Whether it has kernels with 32-bit indices, as all tuned ones are.
  bool isTuned;
  PhaseCode code;
  /// Of any kernel of the current phase.
  std::string mostBlocks;
  /// For each extremum that starts again after a NaN.
  std::map<Expr, std::string> replays;
};

} // namespace

PhaseCode writePhases(const plan::Site &site, const plan::Options &options,
                      const CodePrinter &names, HostPrinter &host, DefineKernel define) {
  return PhaseWriter(site, options, host, define).write(names);
}

} // namespace looplift::codegen
