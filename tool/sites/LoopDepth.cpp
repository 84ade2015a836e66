#include "sites/LoopDepth.h"

#include <algorithm>

namespace looplift::sites {
namespace {

unsigned ownLoops(const ir::Statement &statement) {
  return statement.kind == ir::Statement::Kind::Loop ? 1 : 0;
}

void noteCalls(const ir::Sequence &sequence, unsigned depth, std::vector<unsigned> &depths) {
  for (const ir::Statement &statement : sequence.statements) {
    for (const std::size_t callee : statement.callees)
      depths[callee] = std::max(depths[callee], depth);
    for (const ir::Sequence &child : statement.children)
      noteCalls(child, depth + ownLoops(statement), depths);
  }
}

} // namespace

unsigned loopsWithin(const ir::Statement &statement) {
  unsigned deepest = 0;
  for (const ir::Sequence &child : statement.children)
    for (const ir::Statement &inner : child.statements)
      deepest = std::max(deepest, loopsWithin(inner));
  return deepest + ownLoops(statement);
}

std::vector<unsigned> loopsRoundCalls(const ir::Outline &outline) {
  std::vector<unsigned> depths(outline.size());
  for (const ir::Function &function : outline)
    noteCalls(function.body, 0, depths);
  return depths;
}

} // namespace looplift::sites
