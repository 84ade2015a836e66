#include "codegen/Checks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <algorithm>

namespace looplift::codegen {
namespace {

using namespace ir;

constexpr int FewBoxes = 7;

std::string listOf(CodePrinter &printer, const std::vector<Expr> &values) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const Expr value : values)
    texts.push_back(printer.print(value));
  return fmt::format("{}", fmt::join(texts, ", "));
}

std::vector<Expr> codeOf(const std::vector<analysis::Interval> &intervals) {
  std::vector<Expr> codes(intervals.size());
  std::ranges::transform(intervals, codes.begin(), &analysis::Interval::code);
  return codes;
}

ExprSet parametersOf(const plan::Zone &zone, const plan::CellBox &touch) {
  ExprSet values;
  addStorage(touch.bytes.code(), values);
  for (const std::vector<Expr> &list : {codeOf(touch.rows), zone.conditions})
    for (const Expr part : list)
      addStorage(part, values);
  for (const auto &[counter, range] : zone.counters)
    addStorage(range.code(), values);
  for (const auto &[counter, range] : zone.counters)
    values.erase(counter.code());
  return values;
}

std::string touchLine(CodePrinter &printer, const plan::CellBox &touch) {
  std::string use = touch.writes ? "Write" : "Read";
  if (touch.fills)
    use = printer.print(touch.fills) + " ? Overwrite : Write";
  return fmt::format("{}.touch({}, {}, {{{}}}, {});\n", printer.nameOf(touch.array), use,
                     touch.certain ? "Certain" : "Possible", listOf(printer, codeOf(touch.rows)),
                     printer.print(touch.bytes.code()));
}

/// Lines under the heads of blocks, in the order in which they came and without repeats.
struct Blocks {
  using Lines = llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>;
  llvm::MapVector<std::string, Lines, std::map<std::string, unsigned>,
                  std::vector<std::pair<std::string, Lines>>>
      under;

  [[nodiscard]] std::string text() const {
    std::string all;
    for (const auto &[head, lines] : under)
      if (!lines.empty())
        all += fmt::format("{} {{\n{}}}\n", head, fmt::join(lines, ""));
    return all;
  }
};

class SurveyWriter : public BodyWriter {
public:
  SurveyWriter(HostPrinter &printer, const plan::Survey &survey, const ExprSet &outer)
      : BodyWriter(printer, survey.body, outer, {}), survey(survey) {}

protected:
  std::optional<std::string> special(const Stmt &stmt) override {
    if (stmt.kind == Stmt::Kind::Assume)
      return fmt::format("if ({}) {{\nreturn false;\n}}\n",
                         printer.print(unary(Op::Not, stmt.value)));
    const auto visit = survey.visits.find(stmt.target);
    if (visit == survey.visits.end())
      return std::nullopt;
    const analysis::Access &access = *visit->second;
    const std::vector<Expr> &indices = stmt.value->operands;
    return fmt::format("{}.visit({}, {{{}}}, {}, {});\n", printer.nameOf(access.array),
                       access.writes ? "Write" : "Read",
                       listOf(printer, {indices.begin(), indices.end() - 1}),
                       printer.print(indices.back()), access.width());
  }

private:
  const plan::Survey &survey;
};

class ChecksWriter {
public:
  ChecksWriter(const plan::SitePlan &plan, HostPrinter &printer) : plan(plan), printer(printer) {
    for (const auto *list : {&plan.pieces, &plan.cut})
      for (const plan::PiecePtr &piece : *list)
        all.push_back(&plan.checks.at(piece.get()));
  }

  std::string write() {
    declareArrays();
    recallBoxes();
    const bool surveys = std::ranges::any_of(
        all, [](const plan::Checks *checks) { return !checks->survey.body.empty(); });
    if (mayRetry(plan))
      text += "launch.canInspect();\nconst bool surveying = launch.boxesTooCoarse();\n";
    for (const plan::Checks *checks : all)
      for (const Expr slot : codeOf(checks->footprint.slots))
        text += fmt::format("Range {};\n", printer.nameOf(slot));
    const std::string zones = writeZones();
    const bool checks = surveys || zones.find("holds = ") != std::string::npos ||
                        !plan.division.assumptions.empty();
    if (checks)
      text += "bool holds = true;\n";
    for (const Expr assumption : plan.division.assumptions)
      text += holdsLine(printer, assumption);
    text += zones;
    if (surveys)
      text += fmt::format("if (holds{}) {{\n{}}}\n", mayRetry(plan) ? " && surveying" : "",
                          writeSurvey());
    if (checks)
      text += "launch.requireForFootprints(holds, \"a counter or subscript may wrap, or the nest "
              "may be left early\");\n";
    writeConditions();
    return std::move(text);
  }

private:
  static std::string holdsLine(CodePrinter &printer, Expr condition) {
    return fmt::format("holds = holds && {};\n", printer.operand(condition));
  }

  void declareArrays() {
    for (const auto &[array, use] : plan.arrays) {
      std::vector<std::string> tables;
      for (const analysis::Table &table : array.tables)
        tables.push_back(fmt::format("{{{}, {}}}", table.stride, table.offset));
      text += fmt::format("Array &{} = launch.array({}, pointer({}), {}, {{{}}});\n",
                          printer.nameOf(array), literal(array.root->name),
                          printer.print(array.root), use.unit, fmt::join(tables, ", "));
      if (use.coincides)
        text += fmt::format("{}.mayCoincide({});\n", printer.nameOf(array), use.coincides);
      if (use.mayBePacked)
        text += fmt::format("{}.mayBePacked();\n", printer.nameOf(array));
      if (use.records)
        text += fmt::format("{}.holdsStructs({}, {});\n", printer.nameOf(array), use.records->words,
                            use.records->wordSize);
    }
  }

  /// An array with many boxes gives them only when the values that they depend on have changed.
  void recallBoxes() {
    std::map<analysis::Array, std::pair<int, ExprSet>> uses;
    for (const plan::Checks *checks : all) {
      if (!checks->survey.body.empty())
        return;
      for (const plan::Zone &zone : checks->footprint.zones)
        for (const plan::CellBox &touch : zone.touches) {
          auto &[count, values] = uses[touch.array];
          ++count;
          values.merge(parametersOf(zone, touch));
        }
    }
    for (const auto &[array, use] : uses) {
      if (use.first <= FewBoxes)
        continue;
      outdated[array] = printer.claim(printer.nameOf(array) + "_outdated");
      text += fmt::format("const bool {} = !{}.recall({{{}}});\n", outdated[array],
                          printer.nameOf(array), printer.keyOf(use.second));
      keyValues.insert(use.second.begin(), use.second.end());
    }
  }

  /// Zones with the same loops and conditions become one block, without repeated lines.
  std::string writeZones() {
    Blocks blocks;
    Blocks recalled;
    for (const plan::Checks *checks : all)
      for (const plan::Zone &zone : checks->footprint.zones) {
        const std::string head = zoneHead(zone);
        Blocks::Lines &lines = blocks.under[head];
        const bool replaced = checks->survey.replacesCoarse;
        for (const plan::CellBox &touch : zone.touches)
          if (const auto flag = outdated.find(touch.array); flag != outdated.end())
            recalled.under[head].insert(
                fmt::format("if ({}) {}", flag->second, touchLine(printer, touch)));
          else if (!touch.coarse || !replaced)
            lines.insert(touchLine(printer, touch));
          else if (mayRetry(plan))
            lines.insert("if (!surveying) {\n" + touchLine(printer, touch) + "}\n");
        for (const auto &[slot, range] : zone.widenings)
          lines.insert(fmt::format("{0} = hull({0}, {1});\n", printer.nameOf(slot.code()),
                                   printer.print(range.code())));
        for (const Expr check : zone.checks)
          if (check != boolean(true))
            lines.insert(holdsLine(printer, check));
      }
    return blocks.text() + recalledZones(recalled.text());
  }

  /// In a function of their own, as nvcc drops a lambda's attributes.
  std::string recalledZones(const std::string &zones) {
    if (zones.empty())
      return "";
    std::vector<std::string> declared;
    std::vector<std::string> passed;
    const auto add = [&](std::string_view type, const std::string &name) {
      declared.push_back(fmt::format("{} {}", type, name));
      passed.push_back(name);
    };
    for (const auto &[array, flag] : outdated) {
      add("bool", flag);
      add("Array &", printer.nameOf(array));
    }
    for (const Expr value : keyValues)
      if (value->op == Op::Variable)
        add(spell(value->type), printer.nameOf(value));
    return fmt::format("if ({0}) {{\nstruct {4} {{\nLOOPLIFT_RARE static void give({1}) "
                       "{{\n{2}}}\n}};\n{4}::give({3});\n}}\n",
                       fmt::join(llvm::make_second_range(outdated), " || "),
                       fmt::join(declared, ", "), zones, fmt::join(passed, ", "),
                       printer.claim("Footprints"));
  }

  std::string zoneHead(const plan::Zone &zone) {
    std::vector<std::string> ranges;
    std::vector<std::string> tests;
    std::map<std::string, std::size_t> seen;
    for (const auto &[variable, range] : zone.counters) {
      const Expr counter = variable.code();
      // Each zone's counters are its own, so zones can share their names.
      std::string &name = counterNames[{counter->name, seen[counter->name]++}];
      name = name.empty()
                 ? printer.claim(counter->name.empty() ? "counter" : counter->name + "_range")
                 : name;
      printer.spellAs(counter, name);
      ranges.push_back(name + " = " + printer.print(range.code()));
      tests.push_back("!" + name + ".empty()");
    }
    for (const Expr condition : zone.conditions)
      tests.push_back(printer.operand(condition));
    if (tests.empty())
      return "";
    return fmt::format(
        "if ({}{})", ranges.empty() ? "" : fmt::format("const Range {}; ", fmt::join(ranges, ", ")),
        fmt::join(tests, " && "));
  }

  std::string writeSurvey() {
    std::string steering;
    std::string fresh;
    std::string code;
    std::string kept;
    std::string restored;
    ExprSet key;
    int count = 1;
    printer.loader = "look";
    for (const plan::Checks *checks : all) {
      const plan::Survey &survey = checks->survey;
      for (const analysis::Array &array : survey.steering)
        steering += fmt::format("{}.steersInspector();\n", printer.nameOf(array));
      const Effects effects = effectsOf(survey.body);
      std::ranges::set_difference(effects.read, effects.assigned, std::inserter(key, key.end()));
      const std::vector<Expr> own = codeOf(survey.slots);
      ExprSet outer(own.begin(), own.end());
      for (const Expr slot : codeOf(checks->footprint.slots))
        if (effects.assigned.contains(slot))
          outer.insert(slot);
      for (const Expr slot : outer) {
        const std::string name = printer.nameOf(slot);
        fresh += fmt::format("Range {};\n", name);
        kept += fmt::format("launch.inspected({}) = {};\n", count, name);
        restored += fmt::format(fmt::runtime(std::ranges::count(own, slot)
                                                 ? "const Range {0} = launch.inspected({1});\n"
                                                 : "{0} = hull({0}, launch.inspected({1}));\n"),
                                name, count++);
      }
      for (const plan::CellBox &touch : survey.touches)
        restored += touchLine(printer, touch);
      for (const auto &[marker, access] : survey.visits)
        outer.insert(marker);
      code += "{\n" + SurveyWriter(printer, survey, outer).BodyWriter::write() + "}\n";
    }
    return fmt::format("{}if (launch.beginInspection({{{}}})) {{\n{}launch.inspected(0) = [&] "
                       "{{\n{}return true;\n}}();\n{}}}\n"
                       "holds = neverZero(launch.inspected(0));\n{}",
                       steering, printer.keyOf(key), fresh, code, kept, restored);
  }

  void writeConditions() {
    for (const plan::Checks *checks : all)
      for (const Expr condition : checks->footprint.conditions)
        text += fmt::format(
            "launch.require({}, \"different subscripts of a flat array may name one cell\");\n",
            printer.print(condition));
    for (const plan::PiecePtr &piece : plan.pieces)
      if (piece->condition != boolean(true))
        text += fmt::format(
            "launch.require({}, \"with these bounds its iterations depend on each other\");\n",
            printer.print(piece->condition));
  }

  const plan::SitePlan &plan;
  HostPrinter &printer;
  std::vector<const plan::Checks *> all;
  std::map<std::pair<std::string, std::size_t>, std::string> counterNames;
  /// For arrays whose boxes are recalled: the flag that says that they must be given anew.
  std::map<analysis::Array, std::string> outdated;
  ExprSet keyValues;
  std::string text;
};

} // namespace

std::string writeChecks(const plan::SitePlan &plan, HostPrinter &printer) {
  return ChecksWriter(plan, printer).write();
}

bool mayRetry(const plan::SitePlan &plan) {
  const auto any = [&](auto test) {
    return std::ranges::any_of(plan.checks,
                               [&](const auto &entry) { return test(entry.second.survey); });
  };
  return any([](const plan::Survey &survey) { return !survey.body.empty(); }) &&
         !any([](const plan::Survey &survey) { return survey.required; });
}

} // namespace looplift::codegen
