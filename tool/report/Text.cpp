#include "report/Formats.h"
#include "report/Remarks.h"

#include <fmt/color.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>

namespace looplift::report {
namespace {

using fmt::terminal_color;

constexpr std::size_t MostAlike = 4;
constexpr std::size_t MostLines = 8;
constexpr std::size_t MostExpenses = 10;
/// Bytes of a long line that an excerpt shows on each side of its caret.
constexpr std::size_t ExcerptReach = 100;

fmt::text_style boldIn(terminal_color colour) { return fmt::emphasis::bold | fmt::fg(colour); }

bool isWordByte(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; }

/// "1.2 TB/s (36%)"
std::string bandwidthOf(const Expense &expense, const Run &run) {
  if (expense.seconds <= 0 || expense.bytes <= 0)
    return "";
  const double rate = expense.bytes / expense.seconds;
  const bool comparable = expense.kind == Expense::Kind::Device && run.bandwidth > 0;
  return inBytes(rate) + "/s" +
         (comparable ? fmt::format(" ({:.0f}%)", 100 * rate / run.bandwidth) : "");
}

using Remarks = std::vector<const Remark *>;

/// "lines 3, 4, 9, ..."
std::string linesOf(std::span<const Remark *const> remarks) {
  std::set<unsigned> distinct;
  for (const Remark *remark : remarks)
    distinct.insert(remark->where.line);
  std::vector<unsigned> lines(distinct.begin(), distinct.end());
  lines.resize(std::min(lines.size(), MostLines));
  return fmt::format("line{} {}{}", lines.size() > 1 ? "s" : "", fmt::join(lines, ", "),
                     lines.size() < distinct.size() ? ", ..." : "");
}

/// Many problems of one likeness are told once.
struct Likeness {
  std::string file;
  std::string note;
  std::string message;

  auto operator<=>(const Likeness &) const = default;
};

Likeness likenessOf(const Remark &remark, const std::vector<Remark> &problems) {
  const ir::Location &where = remark.where;
  if (remark.rare)
    return {where.file, "data also returns, outside loops,"};
  if (remark.kind == Remark::Kind::Copy)
    for (const Remark &nest : problems)
      if (nest.kind == Remark::Kind::Host && nest.where.file == where.file &&
          nest.where.line <= where.line && where.line <= nest.endLine)
        return {where.file,
                fmt::format("data also returns, in the nest at line {},", nest.where.line)};
  return {where.file, "the same holds", remark.message};
}

class Printer {
public:
  explicit Printer(const Report &report) : report(report) {}

  void print(const Run &run) {
    text += styled(fmt::emphasis::bold,
                   fmt::format("run on {}: {} kernel launches, {} to the device, {} to the host",
                               printable(run.device), run.launches, inBytes(run.bytesToDevice),
                               inBytes(run.bytesToHost))) +
            "\n";
    printRow("seconds", "what", "runs", "bytes", "rate (of peak)", "where");
    const std::size_t shown = std::min(run.ranking.size(), MostExpenses);
    for (const Expense &expense : std::span(run.ranking).first(shown))
      print(expense, run);
    if (shown < run.ranking.size())
      text += fmt::format("and {} more, which --format=html shows\n", run.ranking.size() - shown);
    if (!run.isTimed())
      text += "for times, run with LOOPLIFT_PROFILE=1 as well\n";
    text += "\n";
  }

  void print(const Remark &remark) {
    if (remark.kind == Remark::Kind::Device) {
      printLine(remark.where, "remark", terminal_color::green, remark.message);
      return;
    }
    printLine(remark.where, "remark", terminal_color::magenta,
              fmt::format("{} [{}]", remark.message, remark.rule));
    printExcerpt(remark.where);
    if (remark.cause.line != 0) {
      printNote(remark.cause, "the cause is here");
      printExcerpt(remark.cause);
    }
    printNote(remark.where, remark.measured);
    printNote(remark.where, remark.remedy);
  }

  void print(const std::vector<Remark> &problems) {
    std::map<Likeness, Remarks> alike;
    for (const Remark &remark : problems)
      alike[likenessOf(remark, problems)].push_back(&remark);
    for (const Remark &remark : problems) {
      const Likeness likeness = likenessOf(remark, problems);
      const Remarks &group = alike.at(likeness);
      if (group.size() <= MostAlike) {
        print(remark);
      } else if (&remark == group.front()) {
        print(remark);
        printNote(remark.where,
                  fmt::format("{} at {} more places: {}", likeness.note, group.size() - 1,
                              linesOf(std::span(group).subspan(1))));
      }
    }
  }

  /// One line a file, since there is nothing to change.
  void printHarmless(const std::vector<Remark> &remarks) {
    std::map<std::string, Remarks> byFile;
    for (const Remark &remark : remarks)
      byFile[remark.where.file].push_back(&remark);
    for (const auto &[file, group] : byFile)
      printLine({file}, "remark", terminal_color::green,
                "loops for input, output or allocation stay on the host: " + linesOf(group));
  }

  void printSummary(const std::vector<Remark> &problems) {
    text += styled(fmt::emphasis::bold, summaryOf(report.findings)) + "\n";
    const auto refusal = std::ranges::find(problems, Remark::Kind::Host, &Remark::kind);
    if (refusal != problems.end())
      text += fmt::format("for an example of a remedy, try 'looplift explain {}'\n", refusal->rule);
  }

  std::string text;

private:
  [[nodiscard]] std::string styled(const fmt::text_style &style, const std::string &part) const {
    return report.colour ? fmt::format(style, "{}", part) : part;
  }

  void print(const Expense &expense, const Run &run) {
    const ir::Location &where = expense.where;
    std::string place = where.line == 0 ? "" : fmt::format("{}:{}", where.file, where.line);
    if (!expense.detail.empty())
      place += (place.empty() ? "" : " ") +
               (expense.kind == Expense::Kind::Host ? "[" + expense.detail + "]" : expense.detail);
    printRow(run.isTimed() ? fmt::format("{:.6f}", expense.seconds) : "-", nameOf(expense.kind),
             std::to_string(expense.runs), expense.bytes > 0 ? inBytes(expense.bytes) : "",
             bandwidthOf(expense, run), printable(place));
  }

  template <class... Cells> void printRow(const Cells &...cells) {
    text += fmt::format("{:>11}  {:<6} {:>9} {:>9} {:>17}  {}\n", cells...);
  }

  /// The file's name keeps its bytes, so that an editor can open it.
  void printLine(const ir::Location &where, const std::string &label, terminal_color colour,
                 const std::string &message) {
    const std::string place = where.line == 0
                                  ? where.file
                                  : fmt::format("{}:{}:{}", where.file, where.line, where.column);
    text += fmt::format("{} {} {}\n", styled(fmt::emphasis::bold, place + ":"),
                        styled(boldIn(colour), label + ":"), printable(message));
  }

  void printNote(const ir::Location &where, const std::string &message) {
    if (!message.empty())
      printLine(where, "note", terminal_color::cyan, message);
  }

  void printExcerpt(const ir::Location &where) {
    auto [before, from] = report.sources.lineAt(where);
    if (from.empty())
      return;
    std::string head(before);
    std::string tail(from.substr(0, ExcerptReach));
    if (before.size() > ExcerptReach)
      head.replace(0, before.size() - ExcerptReach, "...");
    if (from.size() > ExcerptReach)
      tail += "...";
    const std::size_t word = std::ranges::find_if_not(tail, isWordByte) - tail.begin();
    const std::string caret = "^" + std::string(std::max<std::size_t>(word, 1) - 1, '~');
    text += fmt::format("{:>5} | {}\n", where.line, printable(head + tail));
    text += fmt::format("{:>5} | {}{}\n", "", std::string(countCharacters(printable(head)), ' '),
                        styled(boldIn(terminal_color::green), caret));
  }

  const Report &report;
};

} // namespace

std::string asText(const Report &report) {
  Printer printer(report);
  if (report.run)
    printer.print(*report.run);
  std::vector<Remark> harmless;
  std::vector<Remark> problems;
  std::ranges::partition_copy(problemsOf(report), std::back_inserter(harmless),
                              std::back_inserter(problems), &Remark::harmless);
  printer.print(problems);
  printer.printHarmless(harmless);
  for (const Remark &remark : successesOf(report.findings, MostAlike))
    printer.print(remark);
  printer.printSummary(problems);
  return std::move(printer.text);
}

} // namespace looplift::report
