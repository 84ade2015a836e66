#include "report/Run.h"

#include "report/SourceFiles.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

namespace looplift::report {

// llvm::json finds these three by their arguments' namespace.
static bool fromJSON(const llvm::json::Value &value, NestFigures &nest, llvm::json::Path path) {
  llvm::json::ObjectMapper object(value, path);
  int line = 0;
  if (!object || !object.map("line", line))
    return false;
  nest.where.line = line;
  return object.map("file", nest.where.file) && object.map("device_runs", nest.deviceRuns) &&
         object.map("host_runs", nest.hostRuns) && object.map("threads", nest.threads) &&
         object.mapOptional("host_reason", nest.hostReason) &&
         object.mapOptional("seconds", nest.seconds) &&
         object.mapOptional("device_seconds", nest.deviceSeconds) &&
         object.mapOptional("bytes", nest.bytes);
}

static bool fromJSON(const llvm::json::Value &value, CopyFigures &copy, llvm::json::Path path) {
  llvm::json::ObjectMapper object(value, path);
  return object && object.map("cause", copy.cause) && object.map("count", copy.count) &&
         object.map("bytes_to_device", copy.bytesToDevice) &&
         object.map("bytes_to_host", copy.bytesToHost) &&
         object.mapOptional("seconds", copy.seconds) && object.mapOptional("arrays", copy.arrays);
}

static bool fromJSON(const llvm::json::Value &value, Run &run, llvm::json::Path path) {
  llvm::json::ObjectMapper object(value, path);
  return object && object.map("device", run.device) && object.map("launches", run.launches) &&
         object.map("bytes_to_device", run.bytesToDevice) &&
         object.map("bytes_to_host", run.bytesToHost) &&
         object.mapOptional("device_bandwidth", run.bandwidth) && object.map("nests", run.nests) &&
         object.mapOptional("copies", run.copies);
}

namespace {

using Kind = Expense::Kind;

/// How many names two paths share at their ends.
std::size_t likeness(llvm::StringRef a, llvm::StringRef b) {
  namespace path = llvm::sys::path;
  const auto ends = std::mismatch(path::rbegin(a), path::rend(a), path::rbegin(b), path::rend(b));
  return std::distance(path::rbegin(a), ends.first);
}

/// The finding at that line of the file whose name is most like that of `where`, or null.
template <class Finding>
const Finding *findAt(const std::vector<Finding> &findings, const ir::Location &where) {
  const Finding *best = nullptr;
  std::size_t most = 0;
  for (const Finding &finding : findings) {
    if (finding.where.line != where.line)
      continue;
    if (const std::size_t shared = likeness(toUtf8(finding.where.file), where.file);
        shared > most) {
      best = &finding;
      most = shared;
    }
  }
  return best;
}

/// The report's name for a file that the run may have spelt otherwise.
std::string fileLike(const std::string &file, const ir::Findings &findings) {
  const auto shared = [&](const ir::Verdict &nest) {
    return likeness(toUtf8(nest.where.file), file);
  };
  const auto best = std::ranges::max_element(findings.nests, {}, shared);
  return best != findings.nests.end() && shared(*best) > 0 ? best->where.file : file;
}

/// A cause reads "heat.c:12" for a launch, "heat.c:40: fft" for a call, "heat.c:50: u[i]" for an
/// access, or has no place.
Expense expenseOf(const CopyFigures &copy, const ir::Findings &findings) {
  Expense expense{Kind::Copy, {},           copy.cause,
                  copy.count, copy.seconds, copy.bytesToDevice + copy.bytesToHost};
  llvm::SmallVector<llvm::StringRef> parts;
  // The user's text may look like a place too.
  const bool hasPlace = llvm::Regex("^([^:]*):([0-9]+)(: (.*))?$").match(copy.cause, &parts) ||
                        llvm::Regex("^(.*):([0-9]+)(: (.*))?$").match(copy.cause, &parts);
  if (!hasPlace || parts[2].getAsInteger(10, expense.where.line))
    return expense;
  expense.where.file = parts[1];
  expense.detail = parts[4].empty() ? "for this nest" : fmt::format("for '{}'", parts[4].str());
  if (!copy.arrays.empty())
    expense.detail += fmt::format(": {}", fmt::join(copy.arrays, ", "));
  if (const ir::CopyPoint *point = findAt(findings.copies, expense.where))
    expense.where = point->where;
  else if (const ir::Verdict *nest = findAt(findings.nests, expense.where))
    expense.where = nest->where;
  else
    expense.where.file = fileLike(expense.where.file, findings);
  return expense;
}

/// Adds up the nests of each site, on the device and for each reason on the host.
class Ledger {
public:
  void add(const NestFigures &nest, const std::string &site) {
    if (nest.deviceRuns > 0)
      add(site, {Kind::Device, nest.where, "", nest.deviceRuns, nest.deviceSeconds, nest.bytes,
                 static_cast<double>(nest.threads) * static_cast<double>(nest.deviceRuns)});
    if (nest.hostRuns > 0)
      add(site, {Kind::Host, nest.where, nest.hostReason, nest.hostRuns,
                 nest.seconds - nest.deviceSeconds});
  }

  [[nodiscard]] std::vector<Expense> expenses() const {
    std::vector<Expense> all;
    for (const auto &[key, line] : lines) {
      Expense &expense = all.emplace_back(line.sum);
      if (expense.kind == Kind::Device && line.nests > 1)
        expense.detail = fmt::format("{} nests, fused", line.nests);
    }
    return all;
  }

private:
  struct Line {
    Expense sum;
    std::size_t nests = 1;
  };

  void add(const std::string &site, const Expense &part) {
    const auto [entry, added] = lines.try_emplace({site, part.kind, part.detail}, Line{part});
    if (added)
      return;
    Expense &sum = entry->second.sum;
    ++entry->second.nests;
    sum.runs = std::max(sum.runs, part.runs);
    sum.seconds += part.seconds;
    sum.bytes += part.bytes;
    sum.threads += part.threads;
  }

  std::map<std::tuple<std::string, Kind, std::string>, Line> lines;
};

} // namespace

std::string_view nameOf(Expense::Kind kind) {
  return kind == Kind::Device ? "device" : kind == Kind::Host ? "host" : "copy";
}

bool Run::isTimed() const {
  return std::ranges::any_of(ranking, [](const Expense &expense) { return expense.seconds > 0; });
}

const NestFigures *Run::figuresOf(const ir::Verdict &nest) const {
  const auto found = std::ranges::find(nests, nest.where, &NestFigures::where);
  return found != nests.end() ? &*found : nullptr;
}

llvm::Expected<Run> parseRun(llvm::StringRef json) { return llvm::json::parse<Run>(json); }

std::size_t matchRun(Run &run, const ir::Findings &findings) {
  std::size_t strays = 0;
  Ledger ledger;
  for (NestFigures &figures : run.nests) {
    const ir::Verdict *nest = findAt(findings.nests, figures.where);
    if (nest != nullptr)
      figures.where = nest->where;
    else
      ++strays;
    ledger.add(figures, nest != nullptr && !nest->site.empty()
                            ? nest->site
                            : fmt::format("{}:{}", figures.where.file, figures.where.line));
  }
  run.ranking = ledger.expenses();
  for (const CopyFigures &copy : run.copies)
    run.ranking.push_back(expenseOf(copy, findings));
  std::ranges::sort(run.ranking, [](const Expense &a, const Expense &b) {
    return std::tie(b.seconds, b.bytes, b.threads, b.runs, a.where) <
           std::tie(a.seconds, a.bytes, a.threads, a.runs, b.where);
  });
  return strays;
}

} // namespace looplift::report
