#include "analysis/SureStores.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::analysis {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// However the program has spelled it.
Expr cellOf(const Access &access) {
  return load(access.load->type, cell(bufferOf(access.load), access.subscripts));
}

} // namespace

bool mayLeave(const Stmt &stmt) {
  bool hasLeave = false;
  forEachStmt(stmt, [&](const Stmt &inner) { hasLeave = hasLeave || inner.kind == Kind::Leave; });
  return hasLeave && !effectsOf(stmt).left.empty();
}

SureStores::SureStores(const Body &body, const Accesses &accesses) : accesses(accesses) {
  for (const Access &access : accesses.all)
    if (accesses.written.contains(access.array()) && !access.reduces() &&
        llvm::all_of(access.subscripts,
                     [&](const Polynomial &subscript) { return accesses.isPure(subscript); }))
      ofStatement[access.stmt].push_back(&access);
  Stored stored;
  follow(body, {.exact = true}, stored);
}

// Only an exact context is kept up, and it has only conditions that do not vary.
void SureStores::follow(const Body &body, Context context, Stored &stored) {
  for (const Stmt &stmt : body) {
    // A statement's store comes after its loads.
    for (const Access *access : ofStatement[&stmt]) {
      const Expr place = cellOf(*access);
      // An exact load shows that its cells exist, where the store's footprint may not.
      if (access->writes)
        stored[place] = access;
      else if (stored.contains(place) && (!access->context.exact || stored[place]->context.exact))
        filled.insert(access);
    }
    context.exact = context.exact && !mayLeave(stmt);
    if (stmt.kind == Kind::If) {
      followBranch(stmt, context, stored);
    } else if (!stmt.body.empty()) {
      Context inside = context;
      inside.exact = context.exact && (stmt.kind == Kind::For || stmt.kind == Kind::Block);
      if (stmt.kind == Kind::For)
        inside.loops.push_back(&stmt);
      const bool runsWhole =
          stmt.kind == Kind::Block &&
          llvm::none_of(stmt.body, [](const Stmt &inner) { return mayLeave(inner); });
      Stored within = stored;
      follow(stmt.body, inside, runsWhole ? stored : within);
    }
  }
}

void SureStores::followBranch(const Stmt &branch, const Context &context, Stored &stored) {
  const auto after = [&](const Body &arm, Expr condition) {
    Context inside = context;
    inside.exact = context.exact && !accesses.varies(branch.value);
    llvm::append_range(inside.conditions, conjunctsOf(condition));
    Stored all = stored;
    follow(arm, std::move(inside), all);
    return all;
  };
  const Stored then = after(branch.body, branch.value);
  const Stored otherwise = after(branch.otherwise, unary(Op::Not, branch.value));
  for (const auto &[place, store] : then) {
    const auto other = otherwise.find(place);
    if (other == otherwise.end() || stored.contains(place))
      continue;
    const Access *&both = stored[place] = store->context.exact ? other->second : store;
    if (context.exact && !both->context.exact) {
      Access &whole = ofBranches.emplace_back(*store);
      whole.stmt = &branch;
      whole.context = context;
      both = &whole;
    }
  }
}

std::vector<const Access *> SureStores::footprintOf(const Array &array) const {
  std::vector<const Access *> all = accesses.to(array);
  std::erase_if(all, [&](const Access *access) {
    return filled.contains(access) || accesses.rereads(*access);
  });
  for (const Access &store : ofBranches)
    if (store.array() == array)
      all.push_back(&store);
  return all;
}

} // namespace looplift::analysis
