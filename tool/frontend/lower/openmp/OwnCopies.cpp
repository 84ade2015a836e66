#include "frontend/lower/openmp/OwnCopies.h"

#include "frontend/lower/facts/Sharing.h"
#include "frontend/lower/openmp/Gathering.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/StmtOpenMP.h>
#include <fmt/format.h>

namespace looplift::frontend::lower {

using namespace clang;
using Copies = ir::Input::Copies;

namespace {

constexpr std::int64_t mostBytesCompared = 256;

bool isMadePrivate(const Stmt *region, const Decl *variable) {
  if (region == nullptr)
    return false;
  return llvm::any_of(cast<OMPParallelDirective>(region)->clauses(), [&](const OMPClause *clause) {
    return isa<OMPPrivateClause, OMPFirstprivateClause, OMPReductionClause>(clause) &&
           llvm::any_of(clause->children(),
                        [&](const Stmt *name) { return isMentionedIn(name, variable); });
  });
}

/// Only loops that are sites by themselves are checked for what they expect in it.
bool isWorkSpace(const Knowledge &knowledge, const Site &site, const VarDecl *variable) {
  return knowledge.workSpaces.variables.contains(knowledge.program.definitionOf(variable)) &&
         llvm::any_of(site.statements, sharesIterations) &&
         llvm::all_of(site.statements, [&](const Stmt *each) {
           return sharesIterations(each) || !isMentionedIn(each, variable);
         });
}

bool onlyPicks(const Knowledge &knowledge, const Site &site, const VarDecl *variable) {
  return llvm::all_of(site.statements, sharesIterations) &&
         knowledge.workSpaces.onlyPicks(variable, site.statements);
}

bool isOnlyRead(const Site &site, const VarDecl *variable) {
  return llvm::all_of(site.statements, [&](const Stmt *each) {
    const Mentions mentions = mentionsOf(each, variable);
    return mentions.all == mentions.reads;
  });
}

} // namespace

Copies copiesOf(Knowledge &knowledge, const Site &site, const ValueDecl *declaration,
                const ir::Input &input, bool isAssigned) {
  const auto *variable = dyn_cast_or_null<VarDecl>(declaration);
  const auto refuse = [&](std::string_view cause) {
    return ir::Refusal{
        ir::Reason::ParallelRegion,
        knowledge.program.locate(variable->getASTContext(), site.statements[0]->getBeginLoc()),
        fmt::format(fmt::runtime(cause), variable->getNameAsString())};
  };
  if (variable == nullptr)
    return !site.byTeam || input.exported ? Copies::Shared : Copies::Compared;
  if (isAssigned && input.liveAfter && onlyPicks(knowledge, site, variable))
    throw refuse("'{}' depends on the thread's number");
  if (isWorkSpace(knowledge, site, variable))
    return Copies::Unused;
  if (!site.byTeam || input.exported)
    return Copies::Shared;
  const bool isMadeOwn = isMadePrivate(site.region, variable);
  const bool isPlainLocal = variable->hasLocalStorage() && ownerOf(variable) == site.function &&
                            !variable->getType()->isReferenceType() && !variable->isInitCapture();
  if (isMadeOwn && !isPlainLocal)
    throw refuse("each thread has its own '{}'");
  if (!variable->hasLocalStorage() ||
      (site.region != nullptr && !isMadeOwn && !isDeclaredIn(site.region, variable)))
    return Copies::Shared;
  if (!isPlainLocal)
    return Copies::Compared;
  if (knowledge.uses.of(site.function).isExposed(variable))
    throw refuse("each thread has its own '{}', whose address is taken");
  if (input.kind == ir::Input::Kind::Address) {
    if (!isOnlyRead(site, variable) || input.bytes == 0 || input.bytes > mostBytesCompared)
      throw refuse("each thread has its own '{}', which is used outside the loop too");
    return Copies::Contents;
  }
  if (isAssigned && input.liveAfter) {
    const std::optional<Gathering> gathering = gatheringAfter(site);
    if (!gathering || !llvm::is_contained(gathering->variables, variable))
      throw refuse("each thread leaves a value of its own in '{}'");
    return Copies::Gathered;
  }
  if (onlyPicks(knowledge, site, variable) ||
      (isAssigned &&
       !knowledge.livenessIn(site.function).isLiveBefore(site.statements.front(), variable)))
    return Copies::Unused;
  // The comparison would find that out in every run. This tells the report.
  if (knowledge.workSpaces.holdsThreadNumber(variable))
    throw refuse("'{}' depends on the thread's number");
  return Copies::Compared;
}

bool ownsWorkSpace(const Knowledge &knowledge, const Site &site) {
  return site.byTeam && site.statements.size() == 1 &&
         knowledge.workSpaces.ofCalls.contains(site.statements.front());
}

bool picksWorkSpace(const Knowledge &knowledge, const Site &site, const Expr *call) {
  const WorkSpaces &spaces = knowledge.workSpaces;
  const VarDecl *holder = spaces.numbers.lookup(call);
  return holder != nullptr
             ? onlyPicks(knowledge, site, holder) && isMentionedIn(site.statements, holder)
             : spaces.picks.contains(call) && llvm::all_of(site.statements, sharesIterations);
}

HandIn handInAfter(Knowledge &knowledge, const FunctionDecl *function,
                   llvm::ArrayRef<const Stmt *> block, std::size_t loop) {
  const llvm::ArrayRef<const Stmt *> merges = block.drop_front(loop + 1).take_while(
      llvm::IsaPred<OMPCriticalDirective, OMPAtomicDirective>);
  if (!isSharedLoop(block[loop]) || merges.empty() || !knowledge.uses.of(function).jumps.empty())
    return {};
  const auto isPart = [&](const VarDecl *variable) {
    if (variable == nullptr || !variable->hasLocalStorage() || !variable->hasInit() ||
        variable->getType()->isReferenceType() || !isMentionedIn(merges, variable))
      return false;
    unsigned mentions = 0;
    for (const Stmt *each : block.slice(loop, merges.size() + 1))
      mentions += mentionsOf(each, variable).all;
    return mentions == mentionsOf(function->getBody(), variable).all &&
           variable->getInit()->isEvaluatable(function->getASTContext());
  };
  HandIn found;
  for (const Stmt *each : block.take_front(loop))
    if (const auto *group = dyn_cast<DeclStmt>(each))
      for (const Decl *declaration : group->decls())
        if (const auto *variable = dyn_cast<VarDecl>(declaration); isPart(variable))
          found.parts.push_back(variable);
  found.statements = found.parts.empty() ? 0 : merges.size();
  return found;
}

} // namespace looplift::frontend::lower
