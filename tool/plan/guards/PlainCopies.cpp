#include "plan/guards/PlainCopies.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace looplift::plan {
namespace {

using Kind = Guard::Kind;

/// Whether it does nothing while nothing is resident or can launch.
bool isIdle(const Guard &guard) {
  const bool keeps = guard.kind == Kind::StartRequest || guard.kind == Kind::MpiRequests ||
                     llvm::any_of(guard.arguments, [](llvm::StringRef argument) {
                       return argument.starts_with("KEEP_");
                     });
  return !keeps && guard.kind != Kind::Jump;
}

bool isRepeatable(const ir::Span &span, const ir::UserFile &file) {
  static const llvm::Regex unique(
      "(static|thread|thread_local|_Pragma|asm|asm__)([^_a-zA-Z0-9]|$)");
  const auto isUnique = [](llvm::StringRef text) { return unique.match(text); };
  const llvm::StringRef text =
      llvm::StringRef(file.bytes).slice(span.begin.offset, span.end.offset);
  const auto expansions = llvm::make_range(file.expansions.lower_bound(span.begin.offset),
                                           file.expansions.lower_bound(span.end.offset));
  return span.begin.token < 0 && span.end.token < 0 && !text.contains('#') && !isUnique(text) &&
         llvm::all_of(
             expansions,
             [&](const auto &entry) {
               return entry.second.faithful && llvm::none_of(entry.second.tokens, isUnique);
             });
}

/// Where text begins that must not be inside a copy: a site, a label, another function, a launch.
std::set<ir::Anchor> obstaclesOf(const Context &context, const Reachability &reachability) {
  std::set<ir::Anchor> obstacles;
  for (const SiteText &site : context.sites.sites)
    obstacles.insert(site.span.begin);
  for (const auto [index, function] : llvm::enumerate(context.program.functions))
    for (const auto [number, statement] : llvm::enumerate(function.statements))
      if (statement.position && (!statement.parent || statement.isLabelled ||
                                 function.isConstexpr || reachability.callsLaunch(index, number)))
        obstacles.insert(*statement.position);
  return obstacles;
}

} // namespace

void addPlainCopies(const Context &context, const Reachability &reachability, Guards &guards) {
  std::set<ir::Anchor> obstacles = obstaclesOf(context, reachability);
  std::set<ir::Anchor> gains;
  for (const auto &[guard, where] : guards.guards)
    (isIdle(guard) ? gains : obstacles).insert(guard.span.begin);
  const auto holdsAny = [](const ir::Span &span, const std::set<ir::Anchor> &anchors) {
    const auto next = anchors.lower_bound(span.begin);
    return next != anchors.end() && *next < span.end;
  };

  std::map<ir::Span, ir::Location> loops;
  for (const ir::HostFunction &function : context.program.functions)
    for (const ir::HostStatement &statement : function.statements)
      if (statement.isLoop && statement.span)
        loops.emplace(*statement.span, statement.where);
  ir::Anchor done;
  for (const auto &[span, where] : loops)
    if (done <= span.begin && holdsAny(span, gains) && !holdsAny(span, obstacles) &&
        isRepeatable(span, context.program.files[span.begin.file])) {
      guards.guards.try_emplace({span, Kind::PlainCopy}, where);
      done = span.end;
    }
}

} // namespace looplift::plan
