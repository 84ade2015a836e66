#include "guards/Repeats.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::guards {
namespace {

bool holdsWholeConditionals(const ir::Span &span, const ir::HostProgram &program) {
  int depth = 0;
  for (const auto &[place, directive] : llvm::make_range(
           program.directives.lower_bound(span.begin), program.directives.lower_bound(span.end))) {
    if (directive == ir::Directive::Other || (directive != ir::Directive::If && depth == 0))
      return false;
    depth += static_cast<int>(directive == ir::Directive::If) -
             static_cast<int>(directive == ir::Directive::EndIf);
  }
  return depth == 0;
}

bool expandsAlike(const ir::Span &span, const ir::UserFile &file) {
  return llvm::all_of(llvm::make_range(file.expansions.lower_bound(span.begin.offset),
                                       file.expansions.lower_bound(span.end.offset)),
                      [](const auto &entry) { return entry.second.faithful; });
}

bool movesEverything(const Guard &guard) {
  using enum Guard::Kind;
  return llvm::is_contained({CallbackScope, UnseenBlock, Settle, SettleAtEnd, Unseen}, guard.kind);
}

} // namespace

void Places::addStatements(const ir::HostProgram &program,
                           llvm::function_ref<bool(std::size_t, std::size_t)> test) {
  for (const auto [index, function] : llvm::enumerate(program.functions))
    for (const auto [number, statement] : llvm::enumerate(function.statements))
      if (statement.position && test(index, number))
        add(*statement.position);
}

bool Places::anyIn(const ir::Span &span) const {
  const auto next = places.lower_bound(span.begin);
  return next != places.end() && *next < span.end;
}

std::size_t Places::countIn(const ir::Span &span) const {
  return std::distance(places.lower_bound(span.begin), places.lower_bound(span.end));
}

Repeats::Repeats(const Context &context, const Guards &guards, bool amongThreads)
    : program(context.program) {
  // Each thread chooses a copy for itself, and all must come to the meeting.
  for (const SiteText &site : context.sites.sites)
    if (site.byTeam &&
        llvm::none_of(llvm::make_first_range(guards.guards), [&](const Guard &guard) {
          return guard.kind == Guard::Kind::Member && encloses(guard.span, site.span);
        }))
      obstacles.add(site.span.begin);
  obstacles.addStatements(program, [&](std::size_t index, std::size_t number) {
    return program.functions[index].statements[number].isUnique;
  });
  for (const Guard &guard : llvm::make_first_range(guards.guards))
    if (isLasting(guard) || (amongThreads && movesEverything(guard)))
      obstacles.add(guard.span.begin);
}

bool Repeats::allow(const ir::Span &span) const {
  return span.begin.token < 0 && span.end.token < 0 && !obstacles.anyIn(span) &&
         holdsWholeConditionals(span, program) &&
         expandsAlike(span, program.files[span.begin.file]);
}

} // namespace looplift::guards
