#include "codegen/Launcher.h"

#include "codegen/Checks.h"
#include "codegen/Work.h"
#include "codegen/edits/BriefRuns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace looplift::codegen {
namespace {

using namespace ir;
using analysis::Result;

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
    std::string body = "Launch launch(site);\nif (launch.declinesForTraps()) {\nreturn 0;\n}\n";
    body += readInputs();
    body += define(division.before);
    if (site.yields)
      body += fmt::format("if ({} < {}) {{\nreturn 0;\n}}\n", writeThreads(plan, printer),
                          plan::FewestThreads);
    body += fmt::format("if (!launch.weigh({})) {{\nreturn 0;\n}}\n", writeWork(plan, printer));
    body += writeChecks(plan, printer);
    const PhaseCode phases = writePhases(site, options, names, printer, defineKernel);
    body += phases.preparation +
            (options.disabled.contains("dependent-launch") ? "launch.takeTurns();\n" : "");
    if (site.kind == plan::Site::Kind::HostOnly) {
      body += guardsLazily(site) ? "return launch.needsGuards();\n" : "return launch.bind();\n";
    } else {
      body += fmt::format("if (!launch.bind()) {{\n{}return 0;\n}}\n",
                          mayRetry(plan) ? "if (launch.shouldRetry()) {\ncontinue;\n}\n" : "");
      body += phases.launches + countRuns(phases);
      if (division.waits())
        body += phases.fetches + define(division.after);
      body += fmt::format("if (!launch.finish()) {{\n{}return 0;\n}}\n", expectOutputs());
      body += storeOutputs() + "return 1;\n";
    }
    return fmt::format(
        "// {}\nextern \"C\" LOOPLIFT_LOCAL {}int {}({}) {{\n{}{}{}}}\n", placeOf(site.lines.where),
        site.rare ? "LOOPLIFT_RARE " : "", site.name, fmt::join(parameters, ", "), describeSite(),
        defineTables(printer, printer.used), mayRetry(plan) ? "for (;;) {\n" + body + "}\n" : body);
  }

private:
  [[nodiscard]] bool isOutput(Expr target) const {
    return std::ranges::find(division.outputs, target, &plan::Output::target) !=
           division.outputs.end();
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
        text += printer.constant(input.variable, fmt::format("addressOf({})", place));
      else if (input.kind == Input::Kind::Scalar)
        text += printer.constant(input.variable, fmt::format("valueAt<{}>({})", type, place));
      else if (isOutput(input.variable))
        text += printer.constant(input.variable,
                                 fmt::format("beforeStore<{}>(launch, {})", type, place));
      else
        text += printer.constant(input.variable, fmt::format("launch.read<{}>({})", type, place));
    }
    return text;
  }

  std::string define(const std::vector<plan::Definition> &definitions) {
    std::string text;
    for (const plan::Definition &definition : definitions) {
      const Expr value = definition.value;
      printer.loader = definition.certain ? "read" : "peek";
      text += printer.constant(definition.variable,
                               isOutput(value)
                                   ? fmt::format("beforeStoreThrough<{}>(launch, {})",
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

  std::string countRuns(const PhaseCode &phases) {
    std::map<std::size_t, std::vector<std::string>> runs;
    for (const auto &[nest, box] : phases.boxesOfNests)
      runs[nestNumber(nest)].push_back(box);
    std::string text;
    for (const auto &[nest, boxes] : runs) {
      std::string threads = boxes[0] + ".cells()";
      for (std::size_t at = 1; at < boxes.size(); ++at)
        threads = fmt::format("greatest({}, {}.cells())", threads, boxes[at]);
      text += fmt::format("launch.ran({}, {});\n", nest, threads);
    }
    return runs.size() > 1 ? "if (launch.counts()) {\n" + text + "}\n" : text;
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
};

} // namespace

std::string writeLauncher(const plan::Site &site, const plan::Options &options,
                          DefineKernel define) {
  return LauncherWriter(site, options).write(define);
}

} // namespace looplift::codegen
