#include "plan/guards/Guards.h"

#include "plan/guards/Placement.h"
#include "plan/guards/PlainCopies.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include <array>

namespace looplift::plan {
namespace {

using ir::HostFunction;
using Kind = Guard::Kind;

bool isReadAtExit(const Context &context, const Summaries &summaries) {
  const auto runsLate = [&](const HostFunction &function) {
    return function.runsAtExit ||
           (function.isStartup && llvm::any_of(function.calls, [&](const ir::HostCall &call) {
              const Summary summary = summaries.of(call);
              return call.deferred && (has(summary.traits, Traits::CallsUser | Traits::CallsBack) ||
                                       summary.wild != Touch());
            }));
  };
  const auto callsMain = [&](const HostFunction &function) {
    return llvm::any_of(function.calls, [&](const ir::HostCall &call) {
      return llvm::any_of(summaries.targetsOf(call), [&](std::size_t target) {
        return context.program.functions[target].name == "main";
      });
    });
  };
  return context.hasOutsiders() || summaries.keepsPointers() ||
         has(summaries.programTraits(), Traits::OutlivesMain | Traits::StartsThread) ||
         llvm::any_of(context.program.functions, runsLate) ||
         llvm::any_of(context.program.functions, callsMain);
}

/// Whether several threads may launch, or one while another works on the host.
bool launchesAmongThreads(const Analyses &analyses) {
  const auto runsThreads = [&](std::size_t index) {
    const HostFunction &function = analyses.context.program.functions[index];
    return llvm::any_of(function.calls, [&](const ir::HostCall &call) {
      return call.kind == ir::HostCall::Kind::OpenMP &&
             !analyses.reachability.isCovered(index, call.statement) &&
             analyses.reachability.holdsLaunch(index, call.statement);
    });
  };
  return has(analyses.summaries.programTraits(), Traits::StartsThread) ||
         llvm::any_of(llvm::seq(analyses.context.program.functions.size()), runsThreads);
}

Guard announcementOf(const ir::HostVariable &local) {
  const ir::Span place{*local.declared, *local.declared};
  if (local.returned)
    return {place, Kind::Result, {local.name}};
  return {place, Kind::Local, {local.name, local.hasDestructor ? "1" : "0"}};
}

/// One attempt, given the functions whose own text is known not to take guards.
class Attempt {
public:
  Attempt(Context &context, const std::vector<bool> &dropped)
      : context(context), functions(context.program.functions), dropped(dropped),
        summaries(context, unguarded()), twice(chooseSitesToWriteTwice(context, summaries)),
        reachability(context, summaries, twice),
        analyses{context, summaries, reachability, isReadAtExit(context, summaries)} {}

  /// Returns the functions that turn out not to take theirs.
  std::vector<std::size_t> run() {
    std::vector<bool> scoped(functions.size());
    for (const auto [index, function] : llvm::enumerate(functions))
      scoped[index] = function.body && reachability.launches(index) && !dropped[index];
    context.announceLocals([&](const ir::HostVariable &local) {
      return reachability.holdsLaunch(local.function, local.block) &&
             !reachability.isCovered(local.function, local.block);
    });

    std::vector<std::size_t> failed;
    RangeNumbers numbers;
    for (const auto [index, function] : llvm::enumerate(functions))
      if (function.isUsers && !dropped[index] && !placeGuards(index, analyses, numbers, guards))
        failed.push_back(index);
    openScopes(scoped);
    guards.twice = twice;
    // Another thread may launch at any moment.
    if (!launchesAmongThreads(analyses))
      addPlainCopies(context, reachability, guards);
    return failed;
  }

  /// Whether its callers can guard in its place.
  [[nodiscard]] bool canDrop(std::size_t function) const {
    return functions[function].name != "main" && !reachability.isEntry(function) &&
           !reachability.launches(function);
  }

  [[nodiscard]] bool placesEverySite() const {
    std::set<std::size_t> placed;
    for (std::size_t index = 0; index < functions.size(); ++index)
      placed.insert(reachability.sitesOf(index).begin(), reachability.sitesOf(index).end());
    return placed.size() == context.sites.sites.size();
  }

  Guards guards;

private:
  [[nodiscard]] std::vector<bool> unguarded() const {
    const GuardOptions &options = context.options;
    std::vector<bool> result = dropped;
    for (const auto [index, function] : llvm::enumerate(functions))
      if (dropped[index] || (function.isWeak && (options.unknownSymbols ||
                                                 options.unseenSymbols.contains(function.symbol))))
        result[index] = result[function.chosen] = true;
    return result;
  }

  void openScopes(const std::vector<bool> &scoped) {
    const std::string threads = launchesAmongThreads(analyses) ? "1" : "0";
    for (const auto [index, function] : llvm::enumerate(functions))
      if (scoped[index] && function.body) {
        const bool isLast = function.name == "main" && !analyses.readAtExit;
        guards.guards.try_emplace(
            {*function.body, isLast ? Kind::MainScope : Kind::Scope, {threads}},
            function.statements[1].where);
      }
    for (const ir::HostVariable &variable : context.program.variables)
      if (variable.declared && context.isAnnounced(variable))
        guards.guards.try_emplace(announcementOf(variable),
                                  functions[variable.function].statements[1].where);
  }

  Context &context;
  const std::vector<HostFunction> &functions;
  const std::vector<bool> &dropped;
  Summaries summaries;
  std::set<std::size_t> twice;
  Reachability reachability;
  Analyses analyses;
};

/// A write guard does all that a read guard does.
void tidy(Guards &guards) {
  const std::map<Guard, ir::Location> all = guards.guards;
  std::erase_if(guards.guards, [&](const auto &entry) {
    const Guard &guard = entry.first;
    return (guard.kind == Kind::Read || guard.kind == Kind::Overwrite) &&
           all.contains({guard.span, Kind::Write});
  });
  const auto key = [](const ir::CopyPoint &copy) { return std::tie(copy.where, copy.cause); };
  std::ranges::sort(guards.copies, {}, key);
  const auto repeats = std::ranges::unique(guards.copies, {}, key);
  guards.copies.erase(repeats.begin(), repeats.end());
}

Guards refuse(const ir::Location &where, std::string cause) {
  return {.failure = ir::Refusal{ir::Reason::Uneditable, where, std::move(cause)}};
}

unsigned lineOf(const ir::Anchor &anchor, const ir::HostProgram &program) {
  const std::string_view bytes = program.files[anchor.file].bytes;
  return 1 + std::ranges::count(bytes.substr(0, anchor.offset), '\n');
}

std::string excerpt(const ir::Span &span, const ir::HostProgram &program) {
  const ir::UserFile &file = program.files[span.begin.file];
  if (span.begin.token >= 0 || span.end.token >= 0)
    return "(in a macro)";
  const std::string text =
      file.bytes.substr(span.begin.offset, span.end.offset - span.begin.offset);
  return text.substr(0, text.find_first_of("\r\n"));
}

} // namespace

Guards planGuards(const ir::HostProgram &program, const SiteTexts &sites, const Effects &effects,
                  const GuardOptions &options) {
  if (!sites.anyLaunches())
    return {};
  Context context(program, sites, effects, options);
  std::vector<bool> dropped(program.functions.size());
  while (true) {
    Attempt attempt(context, dropped);
    if (!attempt.placesEverySite())
      return refuse({}, "a site lies in text that is no statement of a function");
    const std::vector<std::size_t> failed = attempt.run();
    if (failed.empty()) {
      tidy(attempt.guards);
      return std::move(attempt.guards);
    }
    for (const std::size_t index : failed) {
      const HostFunction &function = program.functions[index];
      if (!attempt.canDrop(index))
        return refuse(
            function.statements.front().where,
            fmt::format("the text of '{}' cannot take the guards that it needs", function.name));
      dropped[index] = true;
    }
  }
}

std::string_view macroOf(Guard::Kind kind) {
  constexpr std::array names{
      "LOOPLIFT_SCOPE",         "LOOPLIFT_MAIN_SCOPE",     "LOOPLIFT_SITE_SCOPE",
      "LOOPLIFT_PLAIN_COPY",    "LOOPLIFT_UNSEEN_BLOCK",   "LOOPLIFT_READ_ALL_BLOCK",
      "LOOPLIFT_SETTLE",        "LOOPLIFT_READ_ALL_FIRST", "LOOPLIFT_SETTLE_AT_END",
      "LOOPLIFT_ANNOUNCE",      "LOOPLIFT_RESULT",         "LOOPLIFT_UNSEEN",
      "LOOPLIFT_READ_ALL",      "LOOPLIFT_WAIT",           "LOOPLIFT_JUMP",
      "LOOPLIFT_START_REQUEST", "LOOPLIFT_FROM",           "LOOPLIFT_UNTIL",
      "LOOPLIFT_TIMES",         "LOOPLIFT_ELEMENT",        "LOOPLIFT_FIRST",
      "LOOPLIFT_LAST",          "LOOPLIFT_MPI_TYPE",       "LOOPLIFT_MPI_RANKS",
      "LOOPLIFT_MPI_REQUESTS",  "LOOPLIFT_CONTENTS",       "LOOPLIFT_CONTENTS_AT",
      "LOOPLIFT_HELD",          "LOOPLIFT_HELD_AT",        "LOOPLIFT_NEW_STRING",
      "LOOPLIFT_STRING",        "LOOPLIFT_WRITE_AT",       "LOOPLIFT_READ_AT",
      "LOOPLIFT_OVERWRITE",     "LOOPLIFT_WRITE",          "LOOPLIFT_READ",
      "LOOPLIFT_HOLD"};
  static_assert(names.size() == static_cast<std::size_t>(Kind::Hold) + 1);
  return names[static_cast<std::size_t>(kind)];
}

std::string print(const Guards &guards, const ir::HostProgram &program) {
  if (guards.failure)
    return fmt::format("no guards: {}\n", guards.failure->cause);
  std::string text;
  for (const auto &[guard, where] : guards.guards)
    text += fmt::format("{}:{}: {}({}) {}\n", where.file, lineOf(guard.span.begin, program),
                        macroOf(guard.kind).substr(std::string_view("LOOPLIFT_").size()),
                        fmt::join(guard.arguments, ", "), excerpt(guard.span, program));
  for (const ir::CopyPoint &copy : guards.copies)
    text += fmt::format("{}:{}: copy: {}\n", copy.where.file, copy.where.line, copy.cause);
  return text;
}

} // namespace looplift::plan
