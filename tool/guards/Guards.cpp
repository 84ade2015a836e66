#include "guards/Guards.h"

#include "guards/Causes.h"
#include "guards/Messages.h"
#include "guards/Placement.h"
#include "guards/PlainCopies.h"
#include "guards/Scopes.h"
#include "guards/Sharing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <array>

namespace looplift::guards {
namespace {

using ir::HostFunction;
using Kind = Guard::Kind;

/// One attempt, given the functions whose own text is known not to take guards.
class Attempt {
public:
  Attempt(Context &context, const std::vector<bool> &dropped)
      : context(context), functions(context.program.functions), dropped(dropped),
        summaries(context, unguarded()), twice(chooseSitesToWriteTwice(context, summaries)),
        reachability(context, summaries, twice), handlers(context, summaries),
        teams(context, summaries, reachability),
        analyses{context,  summaries, reachability,
                 handlers, teams,     isReadAtExit(context, summaries)} {}

  /// Returns the functions that turn out not to take theirs.
  std::vector<std::size_t> run() {
    const ir::HostVariable *const lost = context.announceLocals([&](const ir::HostVariable &local) {
      return (reachability.holdsLaunch(local.function, local.block) ||
              context.options.everywhere) &&
             !reachability.isCovered(local.function, local.block);
    });
    guards.sharing = findSharing(analyses, lost);

    std::vector<std::size_t> failed;
    RangeNumbers numbers;
    for (const auto [index, function] : llvm::enumerate(functions))
      if (function.isUsers && !dropped[index] && !placeGuards(index, analyses, numbers, guards))
        failed.push_back(index);
    if (guards.sharing) {
      guards = shareEverything(analyses, *guards.sharing);
      return {};
    }
    addScopes(analyses, dropped, guards);
    guards.twice = twice;
    if (failed.empty())
      addPlainCopies(context, summaries, reachability, guards);
    addMessageGuards(context, guards);
    return failed;
  }

  /// The plan if this function's text cannot take its guards, and nor can its callers'.
  [[nodiscard]] Guards shareFor(const HostFunction &function) const {
    return shareEverything(
        analyses,
        sharingAt(
            function,
            fmt::format("the text of '{}' cannot take the guards that it needs", function.name),
            "move its work into a plain function, outside any macro or initialiser"));
  }

  /// Whether its callers can guard in its place.
  [[nodiscard]] bool canDrop(std::size_t function) const {
    return !context.sites.anyLaunches() ||
           (functions[function].name != "main" && !reachability.isEntry(function) &&
            !reachability.launches(function));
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

  Context &context;
  const std::vector<HostFunction> &functions;
  const std::vector<bool> &dropped;
  Summaries summaries;
  std::set<std::size_t> twice;
  Reachability reachability;
  Handlers handlers;
  Teams teams;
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

bool isLasting(const Guard &guard) {
  return llvm::is_contained(
             {Kind::Expose, Kind::ShareAll, Kind::Jump, Kind::StartRequest, Kind::MpiRequests},
             guard.kind) ||
         llvm::any_of(guard.arguments, [](llvm::StringRef argument) {
           return argument.starts_with("KEEP_") || argument == "SHARE";
         });
}

Guards planGuards(const ir::HostProgram &program, const SiteTexts &sites, const Effects &effects,
                  const GuardOptions &options) {
  if (!sites.anyLaunches() && !options.everywhere)
    return {};
  Context context(program, sites, effects, options);
  std::vector<bool> dropped(program.functions.size());
  while (true) {
    Attempt attempt(context, dropped);
    if (!attempt.placesEverySite())
      return {.failure = ir::Refusal{ir::Reason::Uneditable,
                                     {},
                                     "a site lies in text that is no statement of a function"}};
    const std::vector<std::size_t> failed = attempt.run();
    if (failed.empty()) {
      tidy(attempt.guards);
      return std::move(attempt.guards);
    }
    for (const std::size_t index : failed) {
      if (!attempt.canDrop(index))
        return attempt.shareFor(program.functions[index]);
      dropped[index] = true;
    }
  }
}

std::string_view macroOf(Guard::Kind kind) {
  constexpr std::array names{
      "LOOPLIFT_MAY_REST",       "LOOPLIFT_SCOPE",         "LOOPLIFT_MAIN_SCOPE",
      "LOOPLIFT_CALLBACK_SCOPE", "LOOPLIFT_HANDLER",       "LOOPLIFT_SHARED_SCOPE",
      "LOOPLIFT_JOIN",           "LOOPLIFT_SITE_SCOPE",    "LOOPLIFT_LEND",
      "LOOPLIFT_TEAM",           "LOOPLIFT_PLAIN_COPY",    "LOOPLIFT_UNSEEN_BLOCK",
      "LOOPLIFT_READ_ALL_BLOCK", "LOOPLIFT_ELEMENTS",      "LOOPLIFT_SETTLE",
      "LOOPLIFT_READ_ALL_FIRST", "LOOPLIFT_SETTLE_AT_END", "LOOPLIFT_ANNOUNCE",
      "LOOPLIFT_RESULT",         "LOOPLIFT_SHARE_ALL",     "LOOPLIFT_UNSEEN",
      "LOOPLIFT_EXPOSED",        "LOOPLIFT_READ_ALL",      "LOOPLIFT_WAIT",
      "LOOPLIFT_JUMP",           "LOOPLIFT_START_REQUEST", "LOOPLIFT_MESSAGE",
      "LOOPLIFT_FORMULAS",       "LOOPLIFT_ARGUMENT",      "LOOPLIFT_FROM",
      "LOOPLIFT_UNTIL",          "LOOPLIFT_TIMES",         "LOOPLIFT_ELEMENT",
      "LOOPLIFT_FIRST",          "LOOPLIFT_LAST",          "LOOPLIFT_MPI_TYPE",
      "LOOPLIFT_MPI_RANKS",      "LOOPLIFT_MPI_ROOT",      "LOOPLIFT_MPI_MEMBER",
      "LOOPLIFT_MPI_PEER",       "LOOPLIFT_MPI_SOURCES",   "LOOPLIFT_MPI_TARGETS",
      "LOOPLIFT_MPI_COUNTS",     "LOOPLIFT_MPI_PLACES",    "LOOPLIFT_MPI_OFFSETS",
      "LOOPLIFT_MPI_TYPES",      "LOOPLIFT_MPI_REQUESTS",  "LOOPLIFT_CONTENTS",
      "LOOPLIFT_CONTENTS_AT",    "LOOPLIFT_HELD",          "LOOPLIFT_HELD_AT",
      "LOOPLIFT_NEW_STRING",     "LOOPLIFT_STRING",        "LOOPLIFT_WRITE_AT",
      "LOOPLIFT_READ_AT",        "LOOPLIFT_OVERWRITE",     "LOOPLIFT_WRITE",
      "LOOPLIFT_READ",           "LOOPLIFT_EXPOSE",        "LOOPLIFT_HOLD"};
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
  for (const auto &[place, rename] : guards.renames)
    text += fmt::format("{}:{}: call {}{}{}\n",
                        llvm::sys::path::filename(program.files[place.file].path).str(),
                        lineOf(place, program), guards.clones[rename.clone].prefix,
                        guards.clones[rename.clone].name, rename.inPlace ? "" : " in plain copies");
  for (const ir::CopyPoint &copy : guards.copies)
    text += fmt::format("{}:{}: copy: {}\n", copy.where.file, copy.where.line, copy.cause);
  return text;
}

} // namespace looplift::guards
