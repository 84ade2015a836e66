#include "sites/WorkSpaces.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace looplift::sites {
namespace {

using namespace ir;

void addUses(const Sequence &sequence, const std::vector<Site> &sites, WorkSpaceUse &use) {
  for (const Statement &statement : sequence.statements) {
    const auto isOwnSite = [&](const Site &site) {
      return site.span == statement.span && site.kind != Site::Kind::HostOnly;
    };
    use.all.insert(statement.workSpaces.begin(), statement.workSpaces.end());
    use.all.insert(statement.calleeSpaces.begin(), statement.calleeSpaces.end());
    for (const unsigned number : statement.workSpaces)
      if (llvm::none_of(sites, isOwnSite))
        use.withoutSite.try_emplace(number, statement.where);
    for (const Sequence &child : statement.children)
      addUses(child, sites, use);
  }
}

bool reliesOn(const SiteIR &plan, Expr pointer) {
  ExprSet roots{pointer};
  for (const Definition &definition : plan.before) {
    if (!mentionsAny(definition.value, roots))
      continue;
    // A cell, or the address as a number.
    if (definition.variable->type != Type::Pointer)
      return true;
    roots.insert(definition.variable);
  }
  const auto keepsPointer = [](const Output &output) {
    return output.value && output.target->type == Type::Pointer;
  };
  const auto loadsCell = [&](Expr part) {
    return roots.contains(part) ||
           (part->op == Op::Load && isCell(part) && roots.contains(arrayOf(part).root));
  };
  bool loads = false;
  for (const NestPtr &nest : plan.nests())
    forEachStmt(nest->body, [&](const Stmt &stmt) {
      loads = loads || (stmt.kind == Stmt::Kind::Reduce && loadsCell(stmt.target)) ||
              llvm::any_of(operandsOf(stmt), [&](Expr each) { return anyOf(each, loadsCell); });
    });
  return loads || llvm::any_of(plan.outputs, keepsPointer);
}

bool checksFilling(const Premises &premises) {
  return !premises.traces.empty() || llvm::any_of(premises.checks, [](const Check &check) {
    return check.risk == Check::Risk::Unfilled;
  });
}

} // namespace

bool inheritsWorkSpace(const Sequence &sequence, std::size_t first, std::size_t count) {
  for (std::size_t at = first; at < first + count; ++at)
    for (const unsigned number : sequence.statements[at].workSpaces)
      if (const auto life = sequence.lifetimes.find(number);
          life == sequence.lifetimes.end() || life->second.first < first)
        return true;
  return false;
}

std::optional<Refusal> checkWorkSpaces(const SiteIR &plan, const Location &where, bool inherits,
                                       bool assumes) {
  const bool isDoubtful = inherits && (assumes || checksFilling(plan.premises));
  for (const Input &input : plan.inputs)
    if (input.copies == Input::Copies::Unused && input.variable->type == Type::Pointer &&
        (isDoubtful || reliesOn(plan, input.variable)))
      return Refusal{Reason::ParallelRegion, where,
                     fmt::format("each thread has its own '{}', and an iteration may read what "
                                 "another left there",
                                 input.variable->name)};
  return std::nullopt;
}

WorkSpaceUse workSpacesOf(const Function &function, const std::vector<Site> &sites) {
  WorkSpaceUse use;
  addUses(function.body, sites, use);
  return use;
}

} // namespace looplift::sites
