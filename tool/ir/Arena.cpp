#include "ir/Arena.h"

#include "ir/Effort.h"

#include <llvm/ADT/Hashing.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

namespace looplift::ir {
namespace {

thread_local Arena *inScope = nullptr;

} // namespace

Arena::Scope::Scope(Arena &arena) : outer(std::exchange(inScope, &arena)) {}

Arena::Scope::~Scope() { inScope = outer; }

Arena &Arena::current() {
  assert(inScope != nullptr);
  return *inScope;
}

std::size_t Arena::ByContent::operator()(const Node *node) const {
  llvm::hash_code hash = llvm::hash_combine(node->op, node->type, node->integer, node->buffer,
                                            std::bit_cast<std::uint64_t>(node->real));
  for (const Expr operand : node->operands)
    hash = llvm::hash_combine(hash, operand->id);
  return hash;
}

bool Arena::ByContent::operator()(const Node *a, const Node *b) const {
  return a->op == b->op && a->type == b->type && a->integer == b->integer &&
         std::bit_cast<std::uint64_t>(a->real) == std::bit_cast<std::uint64_t>(b->real) &&
         a->buffer == b->buffer && a->operands == b->operands && a->name == b->name;
}

Expr Arena::add(Node node) {
  assert(std::ranges::all_of(node.operands, [&](Expr operand) {
    return operand->id <= nodes.size() && operand == Expr(&nodes[operand->id - 1]);
  }));
  node.id = static_cast<std::uint32_t>(nodes.size()) + 1;
  return Expr(&nodes.emplace_back(std::move(node)));
}

Expr Arena::intern(Node node) {
  constexpr int StepsToLookUp = 2;
  spend(StepsToLookUp);
  if (const auto found = interned.find(&node); found != interned.end())
    return Expr(*found);
  const Expr made = add(std::move(node));
  interned.insert(made.operator->());
  return made;
}

const Buffer *Arena::intern(Buffer buffer) { return &*buffers.insert(std::move(buffer)).first; }

} // namespace looplift::ir
