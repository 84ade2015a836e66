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
    for (const unsigned number : statement.workSpaces)
      if (llvm::any_of(sites, isOwnSite))
        use.withSite.insert(number);
      else
        use.withoutSite.try_emplace(number, statement.where);
    for (const Sequence &child : statement.children)
      addUses(child, sites, use);
  }
}

bool reliesOn(const SiteIR &plan, Expr pointer) {
  ExprSet roots{pointer};
  const auto readsCell = [&](Expr part) {
    return part->op == Op::Load && part->type != Type::Pointer && mentionsAny(part[0], roots);
  };
  for (const Definition &definition : plan.before) {
    if (anyOf(definition.value, readsCell))
      return true;
    if (definition.variable->type == Type::Pointer && mentionsAny(definition.value, roots))
      roots.insert(definition.variable);
  }
  const auto keepsPointer = [](const Output &output) {
    return output.value && output.target->type == Type::Pointer;
  };
  return llvm::any_of(plan.outputs, keepsPointer) ||
         llvm::any_of(plan.arrays, [&](const auto &entry) {
           const auto &[array, layout] = entry;
           return roots.contains(array.root) && !layout.privatised && !layout.loaded.empty();
         });
}

} // namespace

std::optional<Refusal> checkWorkSpaces(const SiteIR &plan, const Location &where) {
  for (const Input &input : plan.inputs)
    if (input.copies == Input::Copies::Unused && input.variable->type == Type::Pointer &&
        reliesOn(plan, input.variable))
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
