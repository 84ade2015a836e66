// Unrolls a thread's short loops, so that later passes see each member of a struct by itself.
//   parallel i { for m in [0, 3) u(i, m) += r(i, m); }      u(i, 0) += r(i, 0); u(i, 1) += ...
#include "normalize/Normalize.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

namespace looplift::transform {
namespace {

using namespace ir;

constexpr std::int64_t MostStatements = 100;

/// A loop of a function that was inlined keeps its place in the report by staying a loop.
bool isWrittenWithin(const Stmt &loop, const Stmt &outer) {
  return loop.where.file == outer.where.file && outer.where.line <= loop.where.line &&
         loop.where.line <= outer.endLine;
}

bool isShort(const Stmt &loop, const Target &target) {
  if (loop.kind != Stmt::Kind::For || loop.isParallel() || !asInteger(loop.value) ||
      hasLoop(loop.body))
    return false;
  const std::int64_t trips = asInteger(tripCount(loop)).value_or(0);
  std::int64_t statements = 0;
  bool reduces = false;
  forEachStmt(loop.body, [&](const Stmt &stmt) {
    ++statements;
    reduces = reduces || stmt.kind == Stmt::Kind::Reduce;
  });
  return trips > 0 && trips <= target.mostMembers && trips * statements <= MostStatements &&
         !reduces;
}

/// Whether it has changed the body.
bool unroll(Body &body, const Stmt *outer, const Target &target) {
  bool changed = false;
  Body result;
  for (Stmt &stmt : body) {
    changed |= unroll(stmt.body, isLoop(stmt) ? &stmt : outer, target);
    changed |= unroll(stmt.otherwise, outer, target);
    const bool goes = outer && isShort(stmt, target) && isWrittenWithin(stmt, *outer);
    changed |= goes;
    append(result, goes ? normalize::unrolled(stmt) : Body{std::move(stmt)});
  }
  body = std::move(result);
  return changed;
}

} // namespace

Outcome unrollMembers(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) {
    Nest changed = *nest;
    if (!unroll(changed.body, nullptr, context.target))
      return unchanged(nest);
    return unchanged(share(std::move(changed)));
  });
}

} // namespace looplift::transform
