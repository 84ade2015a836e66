#include "codegen/Kernel.h"

#include "codegen/Cells.h"
#include "codegen/Groups.h"

#include <fmt/format.h>

#include <algorithm>

namespace looplift::codegen {
namespace {

using namespace ir;
using analysis::Array;
using analysis::Result;
using plan::Piece;
using Members = std::map<Expr, Kernel::Member>;

std::size_t axisOf(const Piece &piece, const Stmt &loop) {
  return std::ranges::find(piece.axes, &loop) - piece.axes.begin();
}

/// Left alone, nvcc spends registers on a stencil's addresses that are better spent on more
/// threads.
int residentBlocks(const plan::Phase &phase) {
  constexpr int LightBody = 400;
  int heaviest = 0;
  bool doubles = false;
  for (const plan::Group &group : phase.groups) {
    heaviest = std::max(heaviest, plan::operationsIn(group));
    for (const Piece *piece : group.pieces)
      doubles =
          doubles || std::ranges::any_of(piece->accesses.all, [](const analysis::Access &access) {
            return access.width() > 4;
          });
  }
  if (heaviest > LightBody)
    return 1;
  return doubles ? 3 : 4;
}

/// One thread's share of a piece.
class ThreadWriter : public BodyWriter {
public:
  ThreadWriter(CellPrinter &cells, const Piece &piece, const Members &members,
               const ExprSet &results)
      : BodyWriter(cells, piece.part.body, results, piece.part.initial), cells(cells), piece(piece),
        members(members) {}

protected:
  std::optional<std::string> special(const Stmt &stmt) override {
    if (piece.isThread(stmt) && piece.accesses.isRectangular(stmt))
      return write(stmt.body);
    if (piece.isThread(stmt))
      return oneIteration(stmt, fmt::format("place.iteration[{}]", axisOf(piece, stmt)), "");
    if (&stmt == piece.solved)
      return "const long along = " + solvedIteration() + ";\n" +
             oneIteration(stmt, "along", "along >= 0 && ");
    if (isStore(stmt))
      return store(stmt);
    if (const Expr choice = storedChoice(stmt))
      return assignment(assign(stmt.body[0].target, choice));
    if (const auto result = std::ranges::find(piece.results, &stmt, &Result::restart);
        result != piece.results.end())
      return fmt::format("{0}_candidates[rank] = {1};\nmine.{0}_nan |= isNaN({1});\n",
                         members.at(result->variable).name, printer.print(result->candidate)) +
             governed(fmt::format("if ({})", printer.print(stmt.value)), stmt.body);
    const auto member = stmt.kind == Stmt::Kind::Assign ? members.find(stmt.target) : members.end();
    if (member == members.end() || member->second.order.empty() ||
        !piece.part.finals.contains(stmt.target))
      return std::nullopt;
    return assignment(stmt) + fmt::format("mine.{} = rank;\n", member->second.order);
  }

private:
  /// For `if (c) x[k] = a[i]; else x[k] = a[j];`, the value that is stored.
  [[nodiscard]] Expr storedChoice(const Stmt &stmt) const {
    if (stmt.kind != Stmt::Kind::If || stmt.body.size() != 1 || stmt.otherwise.size() != 1 ||
        !piece.isPlain() || !isStore(stmt.body[0]) || !isStore(stmt.otherwise[0]) ||
        stmt.body[0].target != stmt.otherwise[0].target)
      return {};
    const Expr choice = select(stmt.value, stmt.body[0].value, stmt.otherwise[0].value);
    return cells.choosesCell(choice) ? choice : Expr();
  }

  std::string oneIteration(const Stmt &loop, const std::string &iteration,
                           const std::string &test) {
    const std::string start =
        fmt::format("const {} {} = {} + {}{};\n", spell(loop.target->type),
                    printer.nameOf(loop.target), printer.operand(loop.value), iteration,
                    loop.step == 1 ? "" : fmt::format(" * {}", loop.step));
    return start +
           governed(fmt::format("if ({}{})", test, printer.print(withinLimit(loop, loop.target))),
                    loop.body);
  }

  [[nodiscard]] std::string solvedIteration() const {
    std::string text = "wave";
    for (std::size_t at = 0; at < piece.threads.size(); ++at)
      text += fmt::format(" - {} * place.iteration[{}]", piece.weights[at],
                          axisOf(piece, *piece.threads[at]));
    return text;
  }

  std::optional<std::string> store(const Stmt &stmt) {
    const analysis::Access &access = cells.accessOf(stmt.target);
    if (piece.atomics.contains(access.array))
      return fmt::format("atomicAdd({}, {});\n", cells.mirrored(access),
                         printer.print(analysis::addendOf(stmt)));
    if (piece.scatters.contains(access.array))
      return fmt::format("{0}_additions.add({0}_slot++, {1}, {2});\n", cells.nameOf(access.array),
                         cells.mirrored(access), printer.print(analysis::addendOf(stmt)));
    const auto copy = piece.privates.find(access.array);
    if (copy == piece.privates.end() || !copy->second.readAfterwards)
      return std::nullopt;
    return assignment(stmt) + fmt::format("if (rank == place.cells() - 1) {{\n{} = {};\n}}\n",
                                          cells.mirrored(access), printer.print(stmt.target));
  }

  CellPrinter &cells;
  const Piece &piece;
  const Members &members;
};

/// The struct in which threads hand in their results, and how two of them merge.
class ResultsWriter {
public:
  ResultsWriter(const std::vector<Result> &results, Members &members) {
    for (const Result &result : results) {
      const std::string name = printer.nameOf(result.variable);
      const bool folds = result.kind == Result::Kind::Fold;
      const std::string order = folds ? "" : printer.claim(name + "_order");
      std::vector<Expr> carried = result.companions;
      carried.insert(carried.begin(), result.variable);
      for (const Expr variable : carried) {
        members[variable] = {printer.nameOf(variable), order};
        fields +=
            fmt::format("{} {} = {};\n", spell(variable->type), printer.nameOf(variable),
                        printer.print(folds ? analysis::identityOf(result) : zero(variable->type)));
      }
      if (folds) {
        merging += fmt::format("both.{} = {};\n", name,
                               printer.print(binary(result.op, memberOf("a", result.variable),
                                                    memberOf("b", result.variable))));
        continue;
      }
      fields += fmt::format("long {} = -1;\n", order);
      choose(result, order, carried);
      if (result.restart) {
        fields += fmt::format("bool {}_nan = false;\n", name);
        merging += fmt::format("both.{0}_nan = a.{0}_nan || b.{0}_nan;\n", name);
      }
    }
  }

  [[nodiscard]] std::string text() const {
    return fmt::format(
        "struct {0}_results {{\n{1}\n__host__ __device__ static {0}_results merge(const "
        "{0}_results &a, const {0}_results &b) {{\n{0}_results both;\n{2}return both;\n}}\n}};\n\n",
        KernelName, fields, merging);
  }

private:
  Expr memberOf(const std::string &object, Expr variable) {
    const Expr member = ir::variable("", variable->type);
    printer.spellAs(member, object + "." + printer.nameOf(variable));
    return member;
  }

  void choose(const Result &result, const std::string &order, const std::vector<Expr> &carried) {
    merging += fmt::format("{{\nconst auto &late = a.{0} < b.{0} ? b : a;\n", order);
    if (result.kind == Result::Kind::Extremum)
      merging += fmt::format("const auto &early = a.{0} < b.{0} ? a : b;\nconst auto &kept = "
                             "early.{0} < 0 || {1} ? late : early;\n",
                             order,
                             printer.print(analysis::wins(result, memberOf("late", result.variable),
                                                          memberOf("early", result.variable))));
    const char *kept = result.kind == Result::Kind::Extremum ? "kept" : "late";
    for (const Expr variable : carried)
      merging += fmt::format("both.{0} = {1}.{0};\n", printer.nameOf(variable), kept);
    merging += fmt::format("both.{0} = {1}.{0};\n}}\n", order, kept);
  }

  CodePrinter printer;
  std::string fields;
  std::string merging;
};

class KernelWriter {
public:
  explicit KernelWriter(const Setting &setting)
      : setting(setting), phase(setting.phase), names(setting.names),
        last(*phase.groups.back().pieces.back()) {
    names.used.clear();
  }

  Kernel write() {
    const std::string results =
        last.results.empty() ? "" : ResultsWriter(last.results, kernel.members).text();
    for (const plan::Group &group : phase.groups)
      addBody(group);
    std::string start = "Place<Index> place = boxes.place();\n";
    if (!results.empty())
      start += startResults();
    start = defineTables(names, used) + start;
    const std::string head =
        fmt::format("{}template <class Index>\n__global__ void __launch_bounds__(blockThreads, {}) "
                    "{}({}) {{\n{}",
                    results, residentBlocks(phase), KernelName, parameters(), start);
    const std::string end = results.empty() ? "}\n" : "combine(results, mine);\n}\n";
    kernel.text = head + allBodies() + end;
    return std::move(kernel);
  }

private:
  /// The code of one or more boxes: the loop's head, then each piece and where it comes from.
  struct SharedBody {
    std::vector<std::string> parts;
    std::vector<std::vector<Location>> places;
  };

  std::string startOfIteration(const Piece &piece, CellPrinter &cells) const {
    std::string text;
    if (piece.needsRank()) {
      std::string rank = "0";
      for (const Stmt *loop : piece.threads)
        rank = loop == piece.threads[0]
                   ? fmt::format("long(place.iteration[{}])", axisOf(piece, *loop))
                   : fmt::format("({0} * place.count[{1}] + place.iteration[{1}])", rank,
                                 axisOf(piece, *loop));
      text += fmt::format("const long rank = {};\n", rank);
    }
    for (const Array &array : piece.scatters)
      text += fmt::format("long {0}_slot = rank * {0}_each;\n", cells.nameOf(array));
    for (const auto &[array, copy] : piece.privates) {
      const analysis::Access &write = piece.firstWriteTo(array);
      if (copy.localBytes)
        text += fmt::format("{} {}_own[{}];\n", spell(write.load->type), cells.nameOf(array),
                            copy.localBytes / write.width());
    }
    return text;
  }

  static std::string loopHead(const Piece &piece, CellPrinter &cells) {
    std::string text =
        fmt::format("for (; place.template more<{0}>(); place.template next<{0}>()) {{\n",
                    std::max<std::size_t>(piece.axes.size(), 1) - 1);
    for (const Stmt *loop : piece.threads)
      if (piece.accesses.isRectangular(*loop))
        text += fmt::format("const {} {} = place.{}({});\n", spell(loop->target->type),
                            cells.nameOf(loop->target), "xyz"[axisOf(piece, *loop)],
                            loop->step == 1 ? "" : std::to_string(loop->step));
    return text;
  }

  void addBody(const plan::Group &group) {
    CellPrinter cells(names, setting.plan);
    const Piece &first = *group.pieces.front();
    std::vector<std::string> parts{loopHead(first, cells)};
    for (const Piece *piece : group.pieces) {
      cells.enter(*piece);
      ExprSet results;
      for (const auto &[variable, member] : piece == &last ? kernel.members : Members()) {
        cells.spellAs(variable, "mine." + member.name);
        results.insert(variable);
      }
      parts.push_back(writeInGroup(group, *piece, cells, used, [&] {
        const std::string start = startOfIteration(*piece, cells);
        return start + ThreadWriter(cells, *piece, kernel.members, results).BodyWriter::write();
      }));
    }
    usedArrays.merge(cells.usedArrays);
    auto same = std::ranges::find(bodies, parts, &SharedBody::parts);
    if (same == bodies.end())
      same = bodies.insert(same, {parts, std::vector<std::vector<Location>>(parts.size())});
    for (std::size_t at = 0; at < group.pieces.size(); ++at)
      same->places[at + 1].push_back(group.pieces[at]->part.body[0].where);
    kernel.bodies.push_back(static_cast<int>(same - bodies.begin()));
  }

  static std::string comment(const std::vector<Location> &places) {
    std::string text;
    for (const Location &place : places)
      text +=
          &place == places.data()
              ? "// " + placeOf(place)
              : ", " + (place.file == places[0].file ? std::to_string(place.line) : placeOf(place));
    return places.empty() ? "" : text + "\n";
  }

  [[nodiscard]] std::string allBodies() const {
    std::string text;
    for (std::size_t at = 0; at < bodies.size(); ++at) {
      std::string body;
      for (std::size_t part = 0; part < bodies[at].parts.size(); ++part)
        body += comment(bodies[at].places[part]) + bodies[at].parts[part];
      text += bodies.size() == 1 ? body + "}\n" : fmt::format("case {}:\n{}}}\nbreak;\n", at, body);
    }
    return bodies.size() == 1 ? text : "switch (place.body) {\n" + text + "}\n";
  }

  std::string startResults() {
    std::string text = fmt::format("{}_results mine;\n", KernelName);
    for (const Result &result : last.results) {
      const auto entry = last.part.initial.find(result.variable);
      if (result.kind != Result::Kind::Fold && entry != last.part.initial.end())
        text += fmt::format("mine.{} = {};\n", kernel.members[result.variable].name,
                            names.print(entry->second));
    }
    used.merge(names.used);
    return text;
  }

  std::string parameters() {
    Parameters plain;
    plain.addArrays(setting, usedArrays);
    plain.addValues(setting, used);
    kernel.passed = plain.passed;
    std::string list = fmt::format("const __grid_constant__ BoxTable<Index, {}> boxes{}",
                                   phase.groups.size(), plain.declared);
    const auto add = [&](Argument argument, const std::string &text) {
      kernel.arguments.push_back(std::move(argument));
      list += ", " + text;
    };
    for (const Array &array : last.scatters)
      add({Argument::Kind::Scatter, {}, array},
          fmt::format("Scatter<{0}> {1}_additions, long {1}_each", scatterTypes(last, array),
                      names.nameOf(array)));
    for (const auto &[array, copy] : last.privates)
      if (!copy.localBytes)
        add({Argument::Kind::Scratch, {}, array},
            fmt::format("Out<{0}> {1}_own, long {1}_from",
                        spell(last.firstWriteTo(array).load->type), names.nameOf(array)));
    for (const Result &result : last.results)
      if (result.restart)
        add({Argument::Kind::Candidates, result.variable},
            fmt::format("Out<{}> {}_candidates", spell(result.variable->type),
                        kernel.members[result.variable].name));
    if (!last.results.empty())
      add({Argument::Kind::Results}, fmt::format("Results<{}_results> results", KernelName));
    if (last.solved)
      add({Argument::Kind::Wave}, "long wave");
    return list;
  }

  const Setting &setting;
  const plan::Phase &phase;
  CodePrinter names;
  /// Only the last piece may be anything but plain.
  const Piece &last;
  Kernel kernel;
  std::vector<SharedBody> bodies;
  ExprSet used;
  std::set<Array> usedArrays;
};

} // namespace

Kernel writeKernel(const Setting &setting) { return KernelWriter(setting).write(); }

std::string scatterTypes(const Piece &piece, const Array &array) {
  const analysis::Access &write = piece.firstWriteTo(array);
  return fmt::format("{}, {}", spell(write.load->type),
                     spell(analysis::addendOf(*write.stmt)->type));
}

} // namespace looplift::codegen
