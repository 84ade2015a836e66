#include "codegen/launch/Launches.h"

#include "codegen/cuda/General.h"
#include "codegen/cuda/Summing.h"
#include "codegen/launch/Loads.h"
#include "codegen/launch/Scans.h"
#include "codegen/launch/Steps.h"
#include "codegen/launch/Variants.h"
#include "ir/site/Step.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <utility>

namespace looplift::codegen {
namespace {

using namespace ir;

/// More are listed anew only when a value that they depend on has changed.
constexpr std::size_t FewBoxes = 3;

ExprSet parametersOfBoxes(const Launch &launch) {
  ExprSet values;
  for (const Box &box : launch.boxes) {
    addStorage(box.guard(), values);
    for (const Axis &axis : box.axes) {
      addStorage(axis.first, values);
      addStorage(axis.limit, values);
    }
  }
  for (const std::vector<Polynomial> &strides : launch.sharedStrides)
    for (const Polynomial &stride : strides)
      addStorage(stride.toExpr(), values);
  return values;
}

bool hasEpilogue(const Launch &launch) {
  return std::ranges::any_of(launch.variants, [](const Variant &variant) {
    const auto *tiles = std::get_if<CellTiles>(&variant);
    return tiles && tiles->hasEpilogue;
  });
}

class LaunchBuilder {
public:
  LaunchBuilder(Setting &setting, LaunchCode &code)
      : setting(setting), launch(setting.launch), spell(setting.host.spell), code(code),
        variants(setting, code.boxes) {}

  void build(const Setting *next, const Code &nextBoxes) {
    if (!launch.results.members.empty()) {
      setting.resultsType =
          defineResultsType(launch.results, setting.definitions, setting.stem + "_results");
      setting.results = spell.names.fresh("results");
    }
    for (const OrderedSum &sum : launch.sums())
      setting.sums.push_back(spell.names.fresh(sum.target->name + "_terms"));
    for (std::size_t at = 0; at < launch.scatters.size(); ++at)
      scatters.push_back(spell.names.fresh("additions"));
    const GeneralKernel general = defineGeneralKernel(setting, scatters);
    listBoxes(general.bodies);

    if (hasEpilogue(launch))
      variants.setEpilogue(*next, nextBoxes);
    std::vector<VariantCode> choices;
    Code blocks = method(code.boxes, "blocks");
    const SumTiles *sumTiles = nullptr;
    for (const Variant &variant : launch.variants) {
      if (const auto *tiles = std::get_if<SumTiles>(&variant)) {
        sumTiles = tiles;
        const Code most =
            call(within(tilesTypeOf(*tiles, launch), "mostBlocks"), {subscript(code.boxes, "0")});
        blocks = call(runtime("greatest"), {blocks, most});
        continue;
      }
      const auto *staging = std::get_if<Staging>(&variant);
      const auto *teams = std::get_if<Teams>(&variant);
      const VariantCode &choice =
          choices.emplace_back(staging ? variants.build(*staging)
                               : teams ? variants.build(*teams)
                                       : variants.build(std::get<CellTiles>(variant)));
      append(code.preparation, choice.preparation);
      blocks = choice.blocks ? call(runtime("greatest"), {blocks, choice.blocks}) : blocks;
    }
    for (std::size_t at = 0; at < setting.sums.size(); ++at)
      addSum(launch.sums()[at], setting.sums[at], sumTiles);
    code.start = variants.hints();
    if (launch.waves)
      code.start.push_back(runWaves(general));
    else
      code.start.push_back(sumTiles ? runSumTiles(general, *sumTiles)
                                    : runBatches(general, choices));
    for (const auto &[scatter, name] : llvm::zip(launch.scatters, scatters))
      addScatter(scatter, name);
    addScans(setting, code);
    if (setting.results) {
      prepareResults(blocks);
      fetchResults();
    }
    code.kernels = {general.name.text()};
    llvm::append_range(code.kernels, variants.kernels);
  }

private:
  /// The arguments from its axes on.
  Codes describe(const Box &box) {
    Codes axes;
    for (const Axis &axis : box.axes) {
      Codes bounds{bound(axis.first), bound(axis.limit)};
      if (axis.step != 1)
        bounds.push_back(number(axis.step));
      axes.push_back(braces(bounds));
    }
    Codes arguments{braces(axes)};
    if (box.guard() != boolean(true) || box.onlySums)
      arguments.push_back(spell(box.guard()));
    if (box.onlySums)
      arguments.push_back(truth(true));
    return arguments;
  }

  /// Braces allow no narrowing.
  Code bound(Expr value) { return spell.widened(convert(Type::I64, value)); }

  void listBoxes(const std::vector<int> &bodies) {
    const Code &boxes = code.boxes;
    Codes shape{number(std::ssize(launch.boxes))};
    if (launch.hasSmallBlocks)
      shape.push_back(runtime("smallBlockBits"));
    code.preparation.push_back(
        declaration(qualified("static", instance(runtime("Boxes"), shape)), boxes));
    if (launch.boxes.size() == 1) {
      Codes arguments{"launch"};
      append(arguments, describe(launch.boxes[0]));
      code.preparation.push_back(statement(method(boxes, "assign", arguments)));
      return;
    }
    Codes list{statement(method(boxes, "clear"))};
    for (const auto &[box, body] : llvm::zip(launch.boxes, bodies)) {
      Codes arguments{number(body), box.follows ? "0x" + llvm::utohexstr(box.follows, true) : "0"};
      append(arguments, describe(box));
      list.push_back(statement(method(boxes, "add", arguments)));
    }
    for (const std::vector<Polynomial> &strides : launch.sharedStrides) {
      Codes values;
      for (const Polynomial &stride : strides)
        values.push_back(spell.widened(stride));
      list.push_back(statement(method(boxes, "shareStrides", {braces(values)})));
    }
    if (const ExprSet key = launch.boxes.size() > FewBoxes ? parametersOfBoxes(launch) : ExprSet();
        !key.empty()) {
      const Code last = spell.names.fresh("key");
      list = {ifWith(
          typed(qualified("static", instance(runtime("LastKey"), {number(std::ssize(key))})), last),
          method(last, "changesTo", {keyOf(key, spell)}), list)};
    }
    append(code.preparation, list);
    code.preparation.push_back(statement(method(boxes, "check", {"launch"})));
  }

  [[nodiscard]] Code runBatches(const Kernel &general,
                                const std::vector<VariantCode> &choices) const {
    const Code &boxes = code.boxes;
    const Code wide = instance(general.name, {"long"});
    const bool isNarrow = setting.site.narrowIndices;
    Codes arguments = isNarrow ? Codes{"launch", instance(general.name, {"int"}), wide}
                               : Codes{wide, method(boxes, "grid"), boxes};
    append(arguments, general.arguments);
    if (isNarrow && choices.empty() && setting.sums.empty() && scatters.empty())
      return statement(method(boxes, "run", arguments));
    Code choice = statement(isNarrow ? method(boxes, "runBatch", arguments)
                                     : method("launch", "run", arguments));
    choice = storeAndAdd(setting, boxes, recordAndAdd(choice));
    for (const VariantCode &variant : llvm::reverse(choices)) {
      Codes conditions =
          variant.takesAnyIndices ? Codes() : Codes{method(boxes, "narrow", {"launch"})};
      append(conditions, variant.conditions);
      choice = ifThen(allOf(conditions), {variant.start}, {choice});
    }
    return whileLoop(method(boxes, "nextBatch"), {choice});
  }

  [[nodiscard]] Code recordAndAdd(const Code &start) const {
    if (scatters.empty())
      return start;
    Codes all;
    for (const Code &scatter : scatters)
      all.push_back(reference(scatter));
    return statement(
        call(runtime("recordAndAdd"), {code.boxes, braces(all), lambda({}, {}, {start})}));
  }

  void addScatter(const Scatter &scatter, const Code &name) {
    Codes arrays;
    for (const Array &array : scatter.arrays)
      arrays.push_back(reference(setting.host.arrays.at(array)));
    code.preparation.push_back(declaration(
        instance(runtime("OrderedScatter"), typesOf(scatter)),
        call(name, {"launch", code.boxes, spell.widened(scatter.slots), braces(arrays),
                    runtime(scatter.mayOverlap ? "MayOverlap" : "Apart"),
                    scatter.sliceAxis ? number(*scatter.sliceAxis) : runtime("noSlices")})));
    code.checks.push_back(statement(method(name, "check", {"launch"})));
  }

  Code runWaves(const Kernel &general) {
    Codes arguments{"launch", code.boxes, spell.widened(launch.waves->limit),
                    instance(general.name, {setting.site.narrowIndices ? "int" : "long"}),
                    instance(general.name, {"long"})};
    append(arguments, general.arguments);
    return statement(call(runtime("runWaves"), arguments));
  }

  Code runSumTiles(const Kernel &general, const SumTiles &tiles) {
    const Kernel kernel = defineSummingKernel(setting, tiles);
    variants.kernels.push_back(kernel.name.text());
    Codes arguments{"launch", code.boxes, instance(kernel.name, {"int"}),
                    instance(general.name, {"int"}), instance(general.name, {"long"})};
    append(arguments, general.arguments);
    return statement(call(within(tilesTypeOf(tiles, launch), "run"), arguments));
  }

  /// Other results, and the blocks of a staged kernel, are those of the whole box, and allow no
  /// slabs.
  Code shapeOf(const OrderedSum &sum, const SumTiles *tiles) {
    Codes arguments = tiles ? Codes{"launch", code.boxes} : Codes{spell.widened(sum.ranks)};
    if (sum.hasGaps)
      arguments.push_back(runtime("WithGaps"));
    const Code shape =
        call(tiles ? within(tilesTypeOf(*tiles, launch), "shape") : runtime("SumShape"), arguments);
    if (tiles)
      return setting.results ? method(shape, "whole") : shape;
    const bool hasSlabs = !setting.results && launch.variants.empty() &&
                          llvm::all_of(launch.sums(), [](const OrderedSum &one) {
                            return one.outerAxis.has_value();
                          });
    return hasSlabs ? method(shape, "inSlabs", {code.boxes, number(*sum.outerAxis)}) : shape;
  }

  void addSum(const OrderedSum &sum, const Code &place, const SumTiles *tiles) {
    const Nest &nest = *launch.boxes[0].nests.back();
    Codes arguments{"launch", shapeOf(sum, tiles), spell(nest.initial.at(sum.target))};
    if (!setting.site.waits())
      arguments.push_back(runtime("Unfetched"));
    code.preparation.push_back(
        declaration(instance(runtime("OrderedSum"), typesOf(sum)), call(place, arguments)));

    const Expr final = nest.finals.at(sum.target);
    if (const auto kept = setting.site.keptSums.find(final); kept != setting.site.keptSums.end())
      code.preparation.push_back(declaration(constant(typeOf(kept->second->type)),
                                             spell.names.of(kept->second), method(place, "keep")));
    code.fetches.push_back(
        declaration(constant(typeOf(final->type)), spell.names.of(final), method(place, "fetch")));
  }

  void prepareResults(const Code &blocks) {
    const ResultsType &type = setting.resultsType;
    code.preparation.push_back(declaration(
        "const auto", setting.results,
        method("launch", instance("results", {type.name}),
               setting.site.waits() ? Codes{blocks} : Codes{blocks, runtime("Unfetched")})));
    if (!launch.results.kept.empty())
      code.preparation.push_back(statement(
          method("launch", "require",
                 {infix(method(code.boxes, "blocks"), Op::Greater, "0"), runtime("unmet::sum")})));
    for (const auto &[own, place] : launch.results.kept)
      code.preparation.push_back(declaration(
          constant(typeOf(place->type)), spell.names.of(place),
          method(setting.results, "kept", {reference(within(type.name, type.members.at(own)))})));
  }

  void fetchResults() {
    const Results &results = launch.results;
    Code total = method("launch", "fetch", {setting.results});
    if (results.members.size() > 1) {
      const Code name = spell.names.fresh("total");
      code.fetches.push_back(declaration("const auto", name, std::exchange(total, name)));
    }
    for (const Results::Member &one : results.members)
      spell.bound[one.total] = member(total, setting.resultsType.members.at(one.own));
    const auto define = [&](Expr variable, const Code &value) {
      code.fetches.push_back(
          declaration(constant(typeOf(variable->type)), spell.names.of(variable), value));
    };
    for (const Definition &final : results.finals)
      define(final.variable, spell(final.value));
    for (const Results::Restart &restart : results.restarts) {
      const Code replay = spell.names.fresh("replay");
      code.preparation.push_back(
          declaration(constant(instance(runtime("Replay"), {typeOf(restart.entry->type)})),
                      call(replay, {"launch", setting.host.arrays.at(restart.candidates),
                                    spell.widened(restart.count)})));
      const Op op = restart.comparison;
      const Code replayed = method(replay, "run",
                                   {"launch", spell(restart.entry), truth(op >= Op::Greater),
                                    truth(op == Op::GreaterEqual || op == Op::LessEqual)});
      define(restart.final, conditional(spell(restart.metNaN), replayed, spell(restart.usual)));
    }
  }

  Setting &setting;
  const Launch &launch;
  Spelling &spell;
  LaunchCode &code;
  VariantBuilder variants;
  /// The names of the launch's scatters.
  Codes scatters;
};

} // namespace

std::vector<LaunchCode> buildLaunches(const SiteIR &site, Host &host, Definitions &definitions,
                                      const std::string &stem) {
  std::vector<Setting> settings;
  std::vector<LaunchCode> codes;
  for (const Launch &launch : site.launches) {
    const std::string number = site.launches.size() == 1 ? "" : std::to_string(codes.size() + 1);
    settings.push_back({site, launch, host, definitions, stem + number});
    codes.push_back({host.spell.names.fresh("boxes" + number)});
  }
  for (std::size_t at = 0; at < codes.size(); ++at) {
    const bool isLast = at + 1 == codes.size();
    LaunchBuilder(settings[at], codes[at])
        .build(isLast ? nullptr : &settings[at + 1], isLast ? Code() : codes[at + 1].boxes);
  }
  for (const auto &step : site.steps)
    addStep(*step, settings[step->lastLaunch], codes);
  return codes;
}

} // namespace looplift::codegen
