#include "emit/Launcher.h"

#include "emit/BriefRuns.h"
#include "emit/Checks.h"
#include "emit/Offers.h"
#include "emit/Tuned.h"
#include "emit/Work.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace looplift::emit {
namespace {

using namespace ir;
using analysis::Array;
using analysis::Result;
using plan::Piece;

/// How far LOOPLIFT_CHECK lets a float differ after the device's libm.
constexpr double RoundingTolerance = 1e-4;

std::string_view spell(plan::Site::Kind kind) {
  static constexpr std::array names{"Single", "Follower", "HostOnly", "Enclosing"};
  return names.at(static_cast<std::size_t>(kind));
}

class LauncherWriter {
public:
  LauncherWriter(const plan::Site &site, const plan::Options &options)
      : site(site), plan(site.plan), division(plan.division), options(options) {
    // Arrays and values keep the user's names, and pointers to arrays give way.
    for (const auto &[array, use] : plan.arrays) {
      printer.nameOf(array);
      printer.rename(array.root, array.root->name + "_root");
    }
    for (const plan::Part &part : division.parts) {
      const Effects effects = effectsOf(part.body);
      for (const Expr value : effects.read)
        if (!effects.assigned.contains(value))
          printer.nameOf(value);
      for (const auto &[variable, entry] : part.initial)
        printer.rename(entry, variable->name + "_before");
    }
  }

  std::string write(DefineKernel defineKernel) {
    const CodePrinter names = printer;
    std::string body = "Launch launch(site);\n" + readInputs() + define(division.before);
    if (site.yields)
      body += fmt::format("if ({} < {}) {{\nreturn 0;\n}}\n", writeThreads(plan, printer),
                          plan::FewestThreads);
    body += fmt::format("if (!launch.weigh({})) {{\nreturn 0;\n}}\n", writeWork(plan, printer));
    body += writeChecks(plan, printer);
    for (const plan::Phase &phase : plan.phases)
      addPhase({plan, phase, names, printer, printer.claim("phase")}, defineKernel);
    body += preparation +
            (options.disabled.contains("dependent-launch") ? "launch.takeTurns();\n" : "");
    if (site.kind == plan::Site::Kind::HostOnly) {
      body += guardsLazily(site) ? "return launch.needsGuards();\n" : "return launch.bind();\n";
    } else {
      body += fmt::format("if (!launch.bind()) {{\n{}return 0;\n}}\n",
                          mayRetry(plan) ? "if (launch.shouldRetry()) {\ncontinue;\n}\n" : "");
      body += launches + (division.waits() ? fetches : "") + countRuns() +
              (division.waits() ? define(division.after) : "");
      body += fmt::format("if (!launch.finish()) {{\n{}return 0;\n}}\n", expectOutputs());
      body += storeOutputs() + "return 1;\n";
    }
    return fmt::format(
        "// {}\nextern \"C\" LOOPLIFT_LOCAL {}int {}({}) {{\n{}{}{}}}\n", placeOf(site.lines.where),
        site.rare ? "LOOPLIFT_RARE " : "", site.name, fmt::join(parameters, ", "), describeSite(),
        defineTables(printer, printer.used), mayRetry(plan) ? "for (;;) {\n" + body + "}\n" : body);
  }

private:
  /// Whether it has kernels with 32-bit indices, as all tuned ones are.
  [[nodiscard]] bool isTuned() const {
    return !site.rare && !options.disabled.contains("narrow-indices");
  }

  [[nodiscard]] bool isOutput(Expr target) const {
    return std::ranges::find(division.outputs, target, &plan::Output::target) !=
           division.outputs.end();
  }

  std::string constant(Expr variable, const std::string &value) {
    return fmt::format("const {} {} = {};\n", ir::spell(variable->type), printer.nameOf(variable),
                       value);
  }

  std::string readInputs() {
    std::string text;
    for (const Input &input : division.inputs) {
      std::string &place = places[input.variable];
      place = input.exported ? input.exported->symbol : printer.claim(input.variable->name + "_at");
      if (!input.exported)
        parameters.push_back("void *" + place);
      const std::string_view type = ir::spell(input.variable->type);
      if (input.kind == Input::Kind::Address)
        text += constant(input.variable, fmt::format("addressOf({})", place));
      else if (input.kind == Input::Kind::Scalar)
        text += constant(input.variable, fmt::format("valueAt<{}>({})", type, place));
      else if (isOutput(input.variable))
        text += constant(input.variable, fmt::format("beforeStore<{}>(launch, {})", type, place));
      else
        text += constant(input.variable, fmt::format("launch.read<{}>({})", type, place));
    }
    return text;
  }

  std::string define(const std::vector<plan::Definition> &definitions) {
    std::string text;
    for (const plan::Definition &definition : definitions) {
      const Expr value = definition.value;
      printer.loader = definition.certain ? "read" : "peek";
      text +=
          constant(definition.variable,
                   isOutput(value) ? fmt::format("beforeStore<{}>(launch, pointer({}))",
                                                 ir::spell(value->type), printer.print(value[0]))
                                   : printer.print(value));
    }
    return text;
  }

  /// For LOOPLIFT_CHECK.
  std::string expectOutputs() {
    const bool reorders = std::ranges::any_of(plan.pieces, [](const plan::PiecePtr &piece) {
      return std::ranges::any_of(piece->results, [](const Result &result) {
        return result.kind == Result::Kind::Fold && isFloat(result.variable->type);
      });
    });
    std::string text;
    for (const plan::Output &output : division.outputs)
      if (output.value && plan.hasResults())
        text += fmt::format("expect<{}>(site, {}, {}, {}, Agreement::{});\n",
                            ir::spell(output.target->type), literal(output.entry->name),
                            placeToCheck(output.target), printer.print(output.value),
                            reorders ? "Roughly" : "Exactly");
    for (const plan::PiecePtr &piece : plan.pieces)
      for (const auto &[array, copy] : piece->privates)
        if (!copy.readAfterwards)
          text += fmt::format("expectNothing(site, {});\n", literal(array.root->name));
    return text;
  }

  /// The launch code is given only a copy of a private scalar.
  std::string placeToCheck(Expr target) {
    if (target->op == Op::Load)
      return fmt::format("pointer({})", printer.print(target[0]));
    const auto input = std::ranges::find(division.inputs, target, &Input::variable);
    return input->kind == Input::Kind::Scalar ? "nullptr" : places.at(target);
  }

  std::string storeOutputs() {
    std::string text;
    for (const plan::Output &output : division.outputs) {
      if (!output.value)
        continue;
      const std::string_view type = ir::spell(output.target->type);
      text += output.target->op == Op::Load
                  ? fmt::format("storeIfChanged<{}>(pointer({}), {}, {});\n", type,
                                printer.print(output.target[0]), printer.print(output.entry),
                                printer.print(output.value))
                  : fmt::format("storeAt<{}>({}, {});\n", type, places.at(output.target),
                                printer.print(output.value));
    }
    return text;
  }

  /// A nest's own lines are the statement's, which take in a pragma or a macro.
  std::size_t nestNumber(plan::NestName nest) {
    if (nest.where.file == site.lines.where.file &&
        (site.kind != plan::Site::Kind::Enclosing || site.yields) &&
        site.lines.where.line <= nest.where.line && nest.where.line <= site.lines.endLine)
      nest = site.lines;
    const auto [entry, added] = nestNumbers.try_emplace(nest, nests.size());
    if (added)
      nests.push_back(
          fmt::format("{{{}, {}, {}}}", literal(nest.where.file), nest.where.line, nest.endLine));
    return entry->second;
  }

  std::string describeSite() {
    if (nests.empty())
      nestNumber(site.lines);
    double tolerance = plan.rounds ? RoundingTolerance : 0;
    if (options.arithmetic == plan::Arithmetic::Fast)
      tolerance = -RoundingTolerance;
    const bool hostOnly = site.kind == plan::Site::Kind::HostOnly && site.refusal;
    return fmt::format(
        "static const Nest nests[] = {{{}}};\nstatic Site site{{Site::{}, nests, {}, {}, {}}};\n",
        fmt::join(nests, ", "), spell(site.kind), nests.size(),
        hostOnly ? literal(nameOf(site.refusal->reason)) : "nullptr", tolerance);
  }

  [[nodiscard]] std::string countRuns() const {
    std::string text;
    for (const auto &[nest, boxes] : runs) {
      std::string threads = boxes[0] + ".cells()";
      for (std::size_t at = 1; at < boxes.size(); ++at)
        threads = fmt::format("greatest({}, {}.cells())", threads, boxes[at]);
      text += fmt::format("launch.ran({}, {});\n", nest, threads);
    }
    return runs.size() > 1 ? "if (launch.counts()) {\n" + text + "}\n" : text;
  }

  std::string addBox(const plan::Group &group, int body) {
    const Piece &piece = *group.pieces.front();
    std::vector<std::string> axes;
    for (const Stmt *loop : piece.axes)
      axes.push_back(
          piece.accesses.isRectangular(*loop)
              ? fmt::format("{{{}, {}, {}}}", printer.print(loop->value),
                            printer.print(loop->limit), loop->step)
              : fmt::format("{{0, {}.last, 1}}",
                            printer.print(plan.checks.at(&piece).footprint.extents.at(loop))));
    std::string rest = plan::isPlainSum(group) ? ", true" : "";
    if (piece.part.guard != boolean(true) || !rest.empty())
      rest.insert(0, ", " + printer.print(piece.part.guard));
    return fmt::format("add({}, {:#x}, {{{}}}{});\n", body, group.follows, fmt::join(axes, ", "),
                       rest);
  }

  void addBoxes(const plan::Phase &phase, const Kernel &kernel, const std::string &boxes) {
    preparation +=
        fmt::format("static Boxes<{0}> {1};\n{1}.clear();\n", phase.groups.size(), boxes);
    for (std::size_t at = 0; at < phase.groups.size(); ++at) {
      preparation += boxes + "." + addBox(phase.groups[at], kernel.bodies[at]);
      for (const Piece *piece : phase.groups[at].pieces)
        for (const plan::NestName &nest : plan::nestsIn(*piece))
          runs[nestNumber(nest)].push_back(fmt::format("{}[{}]", boxes, at));
    }
    for (const std::vector<Polynomial> &strides : phase.sharedStrides) {
      std::vector<std::string> texts;
      texts.reserve(strides.size());
      for (const Polynomial &stride : strides)
        texts.push_back(printer.print(stride.toExpr()));
      preparation += fmt::format("{}.shareStrides({{{}}});\n", boxes, fmt::join(texts, ", "));
    }
    preparation += fmt::format(
        "launch.require({}.fit(), \"it has too many iterations for one launch\");\n", boxes);
  }

  /// The heads of an `if` and its `else if`s, up to the last `else`.
  std::string addTuned(const Setting &setting, const General &general, DefineKernel defineKernel) {
    mostBlocks = setting.boxes + ".blocks()";
    std::string choice;
    for (const Tuned &tuned : isTuned() ? writeTuned(setting, general) : std::vector<Tuned>()) {
      const std::string name = defineKernel(setting.phase, tuned.text, "_" + tuned.suffix);
      preparation += named(tuned.preparation, name);
      if (!tuned.blocks.empty())
        mostBlocks = fmt::format("greatest({}, {})", mostBlocks, tuned.blocks);
      choice += named(fmt::format("if (launch.narrow() && {}.narrow() && {}) {{\n{}}} else ",
                                  setting.boxes, tuned.condition, tuned.launch),
                      name);
    }
    return choice;
  }

  void addPhase(const Setting &setting, DefineKernel defineKernel) {
    const std::string &boxes = setting.boxes;
    const Kernel kernel = writeKernel(setting);
    const std::string name = defineKernel(setting.phase, kernel.text, "");
    addBoxes(setting.phase, kernel, boxes);
    const Piece &last = *setting.phase.groups.back().pieces.back();
    std::string run = addTuned(setting, {kernel, name}, defineKernel);
    std::string arguments = kernel.passed;
    std::string afterwards;
    for (const Argument &argument : kernel.arguments)
      arguments += ", " + pass(argument, last, name, boxes, afterwards);
    const auto general = [&](const char *index) {
      return fmt::format("{{\nlaunch.run({0}<{1}>, {2}.grid(), {2}{3});\n}}", name, index, boxes,
                         arguments);
    };
    if (isTuned())
      launches += writeOffers(setting, [&](const std::string &text) {
        return defineKernel(setting.phase, text, "_steps");
      });
    if (isTuned())
      run += fmt::format("if (launch.narrow() && {}.narrow()) {} else ", boxes, general("int"));
    const std::string batches =
        fmt::format("while ({}.nextBatch()) {}\n", boxes,
                    run.empty() ? general("long") : "{\n" + run + general("long") + "\n}");
    launches += last.solved ? fmt::format("for (long wave = 0; wave <= {}; ++wave) {{\n{}}}\n",
                                          lastWave(last), batches)
                            : batches;
    launches += afterwards;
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
      preparation += fmt::format("const auto {} = launch.scatter<{}>({}[0].cells() * {});\n", own,
                                 scatterTypes(piece, argument.array), boxes,
                                 additionsEach(piece, argument.array));
      afterwards += fmt::format("launch.apply({});\n", own);
      return own + ", " + additionsEach(piece, argument.array);
    case Argument::Kind::Scratch: {
      const std::string used =
          printer.print(plan.checks.at(&piece).footprint.privateBytes.at(argument.array));
      const Type type = piece.firstWriteTo(argument.array).load->type;
      preparation +=
          fmt::format("const auto {} = launch.scratch<{}>({}[0].cells() * ({}.size() / {} + 1));\n",
                      own, ir::spell(type), boxes, used, sizeOf(type));
      return fmt::format("{}, {}.first / {}", own, used, sizeOf(type));
    }
    case Argument::Kind::Candidates: {
      const std::string replay = replays[argument.variable] =
          printer.claim(argument.variable->name + "_replay");
      preparation += fmt::format("const Replay<{}> {}(launch, {}[0].cells());\n",
                                 ir::spell(argument.variable->type), replay, boxes);
      return replay + ".candidates";
    }
    case Argument::Kind::Results:
      preparation += fmt::format("const auto {1}_results = launch.results<{0}_results>({2}{3});\n",
                                 kernel, boxes, mostBlocks, division.waits() ? "" : ", Unfetched");
      fetches += fmt::format("const auto {0}_total = launch.fetch({0}_results);\n", boxes);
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
        preparation +=
            fmt::format("launch.require({}.blocks() > 0, \"a sum that it uses is empty\");\n",
                        boxes) +
            constant(kept->second,
                     fmt::format("{0}_results.kept(offsetof(decltype({0}_results)::Type, {1}))",
                                 boxes, member.name));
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
      fetches += constant(final, value);
    }
  }

  const plan::Site &site;
  const plan::SitePlan &plan;
  const plan::Division &division;
  const plan::Options &options;
  HostPrinter printer;
  std::vector<std::string> parameters;
  /// The pointer to each input.
  std::map<Expr, std::string> places;
  std::vector<std::string> nests;
  std::map<plan::NestName, std::size_t> nestNumbers;
  /// The boxes in which each nest runs.
  std::map<std::size_t, std::vector<std::string>> runs;
  std::string preparation;
  std::string launches;
  /// Waits for the results, after the last launch.
  std::string fetches;
  /// Of any kernel of the current phase.
  std::string mostBlocks;
  /// For each extremum that starts again after a NaN.
  std::map<Expr, std::string> replays;
};

} // namespace

std::string writeLauncher(const plan::Site &site, const plan::Options &options,
                          DefineKernel define) {
  return LauncherWriter(site, options).write(define);
}

} // namespace looplift::emit
