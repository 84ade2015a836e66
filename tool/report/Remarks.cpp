#include "report/Remarks.h"

#include "report/Explanations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace looplift::report {
namespace {

using Kind = Remark::Kind;

/// A copy ranks with a nest of this depth. In a loop it outranks all but the deepest.
constexpr unsigned DepthOfFullCopy = 3;
constexpr unsigned DepthOfReadBack = 2;
constexpr unsigned DepthOfTimeLoop = 3;

struct Problem {
  Remark remark;
  /// The guess at its cost, as a number of loops.
  unsigned depth = 0;
  double seconds = 0;
  double bytes = 0;
};

std::string nounOf(const ir::Verdict &nest) { return nest.isCall ? "call" : "nest"; }

Problem problemOf(const ir::Verdict &nest) {
  const ir::Refusal &refusal = *nest.refusal;
  const std::string rule(nameOf(refusal.reason));
  const Explanation *explanation = findExplanation(rule);
  const bool expected = !nest.computes || !nest.isReached ||
                        refusal.reason == ir::Reason::Skipped ||
                        refusal.reason == ir::Reason::TooSmall;
  std::string remedy = explanation != nullptr ? explanation->remedyFor(refusal.cause) : "";
  if (!nest.isReached)
    remedy = fmt::format("no call leads to '{}' from 'main', so it costs nothing", nest.function);
  return {
      {.kind = Kind::Host,
       .rule = rule,
       .where = nest.where,
       .endLine = nest.endLine,
       .message = nounOf(nest) + " stays on the host: " + refusal.cause,
       .cause = refusal.where == nest.where ? ir::Location() : refusal.where,
       .remedy = nest.computes
                     ? remedy
                     : "it only prints, reads or allocates; if that takes long, do it less often",
       .harmless = !nest.computes},
      expected ? 0 : nest.depth};
}

/// For a nest that has a kernel, and that the run's launch checks mostly sent to the host.
std::optional<Problem> problemOf(const ir::Verdict &nest, const Run &run) {
  constexpr std::array chosen{"too-small", "data-on-host", "switched-off", "no-device"};
  const NestFigures *figures = run.figuresOf(nest);
  const Explanation *explanation =
      figures != nullptr ? findExplanation(figures->hostReason) : nullptr;
  if (explanation == nullptr || figures->hostRuns <= figures->deviceRuns ||
      std::ranges::count(chosen, figures->hostReason) > 0)
    return std::nullopt;
  const llvm::StringRef meaning = llvm::StringRef(explanation->meaning).rtrim('.');
  return Problem{{.kind = Kind::Host,
                  .rule = explanation->name,
                  .where = nest.where,
                  .endLine = nest.endLine,
                  .message = (nest.isCall ? "call" : "nest has a kernel, but") +
                             std::string(" ran on the host: ") + meaning.take_front().lower() +
                             meaning.drop_front().str(),
                  .remedy = explanation->remedy},
                 nest.depth};
}

Problem problemOf(const ir::CopyPoint &copy) {
  const std::string message =
      fmt::format("{}{}: {}",
                  copy.everything ? "all data returns to the host and is sent again"
                                  : "changed data returns to the host",
                  copy.inLoop ? ", inside a loop" : "", copy.cause);
  return {{.kind = Kind::Copy,
           .rule = "copy-point",
           .where = copy.where,
           .endLine = copy.where.line,
           .message = message,
           .remedy = copy.remedy,
           .rare = !copy.inLoop},
          (copy.everything ? DepthOfFullCopy : DepthOfReadBack) +
              (copy.inLoop ? DepthOfTimeLoop : 0)};
}

Problem problemOf(const ir::UnseenInput &input) {
  return {{.kind = Kind::Unseen,
           .rule = "unseen-input",
           .where = {input.file},
           .message = "unseen code: " + input.why,
           .remedy = "if the time loop calls into it, build it from C or C++ with 'looplift "
                     "build', or describe its functions with --effects"},
          1};
}

/// A nest on the host is charged with the copies that its own lines cause, too.
void measure(Problem &problem, const Run &run) {
  Remark &remark = problem.remark;
  std::int64_t runs = 0;
  for (const Expense &expense : run.ranking) {
    const bool isCopy = expense.kind == Expense::Kind::Copy;
    if (expense.kind == Expense::Kind::Device || expense.where.file != remark.where.file ||
        expense.where.line < remark.where.line || expense.where.line > remark.endLine ||
        (!isCopy && (remark.kind != Kind::Host || expense.where != remark.where)))
      continue;
    problem.seconds += expense.seconds;
    problem.bytes += expense.bytes;
    remark.harmless = false;
    runs += isCopy == (remark.kind == Kind::Copy) ? expense.runs : 0;
  }
  std::vector<std::string> figures;
  if (runs > 0)
    figures.push_back(counted(runs, "time"));
  if (problem.bytes > 0)
    figures.push_back(inBytes(problem.bytes) + (remark.kind == Kind::Copy ? "" : " of copies"));
  if (problem.seconds > 0)
    figures.push_back(fmt::format("{:.3g} s", problem.seconds));
  remark.rare = remark.rare && runs <= 1;
  if (!figures.empty())
    remark.measured = fmt::format("in the run: {}", fmt::join(figures, ", "));
}

std::map<std::string, std::size_t> nestsBySite(const ir::Findings &findings) {
  std::map<std::string, std::size_t> counts;
  for (const ir::Verdict &nest : findings.nests)
    if (!nest.refusal)
      ++counts[nest.site];
  return counts;
}

Remark successOf(const ir::Verdict &first, const ir::Verdict &last, std::size_t count,
                 std::size_t fused) {
  std::string message = count == 1
                            ? nounOf(first) + " runs on the device: "
                            : fmt::format("{} {}s of '{}', up to line {}, run on the "
                                          "device: ",
                                          count, nounOf(first), first.function, last.endLine);
  message += first.mapping;
  if (fused > 1)
    message += fmt::format(" (fused: {} nests)", fused);
  return {Kind::Device, "on-device", first.where, last.endLine, message};
}

} // namespace

std::string_view nameOf(Remark::Kind kind) {
  constexpr std::array names{"device", "host", "copy", "unseen"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<Remark> problemsOf(const Report &report) {
  std::vector<Problem> problems;
  for (const ir::Verdict &nest : report.findings.nests)
    if (nest.refusal)
      problems.push_back(problemOf(nest));
    else if (const auto declined = report.run ? problemOf(nest, *report.run) : std::nullopt)
      problems.push_back(*declined);
  for (const ir::CopyPoint &copy : report.findings.copies)
    problems.push_back(problemOf(copy));
  for (const ir::UnseenInput &input : report.findings.unseen)
    problems.push_back(problemOf(input));
  if (report.run)
    for (Problem &problem : problems)
      measure(problem, *report.run);
  std::ranges::sort(problems, [](const Problem &a, const Problem &b) {
    return std::tie(b.seconds, b.bytes, b.depth, a.remark.where) <
           std::tie(a.seconds, a.bytes, a.depth, b.remark.where);
  });
  std::vector<Remark> remarks;
  std::ranges::transform(problems, std::back_inserter(remarks), &Problem::remark);
  return remarks;
}

std::vector<Remark> successesOf(const ir::Findings &findings, std::size_t mostAlike) {
  const std::map<std::string, std::size_t> sites = nestsBySite(findings);
  std::map<std::array<std::string, 4>, std::vector<const ir::Verdict *>> alike;
  for (const ir::Verdict &nest : findings.nests)
    if (!nest.refusal) {
      const std::string fusedIn = sites.at(nest.site) > 1 ? nest.site : "";
      alike[{nest.where.file, nest.function, fusedIn, nest.mapping}].push_back(&nest);
    }
  std::vector<Remark> remarks;
  for (const auto &[key, nests] : alike) {
    const std::size_t fused = sites.at(nests.front()->site);
    if (nests.size() > mostAlike)
      remarks.push_back(successOf(*nests.front(), *nests.back(), nests.size(), fused));
    else
      for (const ir::Verdict *nest : nests)
        remarks.push_back(successOf(*nest, *nest, 1, fused));
  }
  std::ranges::sort(remarks, {}, &Remark::where);
  return remarks;
}

std::string summaryOf(const ir::Findings &findings) {
  std::size_t moved = 0;
  std::size_t fused = 0;
  for (const auto &[site, nests] : nestsBySite(findings)) {
    moved += nests;
    fused += nests > 1 ? nests : 0;
  }
  const std::size_t calls = std::ranges::count(findings.nests, true, &ir::Verdict::isCall);
  const std::size_t movedCalls = std::ranges::count_if(
      findings.nests, [](const ir::Verdict &nest) { return nest.isCall && !nest.refusal; });
  std::string text = fmt::format("{} of {} nests run on the device", moved - movedCalls,
                                 findings.nests.size() - calls);
  if (fused > 0)
    text += fmt::format(", {} of them fused", fused);
  if (calls > 0)
    text += fmt::format(", and {} of {} to BLAS or FFTW", movedCalls, counted(calls, "call"));
  if (const auto idle = std::ranges::count(findings.nests, false, &ir::Verdict::computes))
    text += fmt::format("; {} for input, output or allocation", idle);
  if (!findings.copies.empty())
    text += "; " + counted(findings.copies.size(), "copy point");
  if (!findings.unseen.empty())
    text += "; " + counted(findings.unseen.size(), "unseen input");
  return text;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string inBytes(double bytes) {
  constexpr std::array units{"B", "kB", "MB", "GB", "TB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit)
    bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units.at(unit));
}

} // namespace looplift::report
