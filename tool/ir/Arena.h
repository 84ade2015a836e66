// Owns expressions, and numbers them and the labels of statements.
//   Arena arena;
//   const Arena::Scope scope(arena);      the builders of this thread now allocate there
// Expressions are ordered by age, and that order reaches the output. So each of the user's
// functions is planned in an arena of its own, on whichever thread, and gets the same code.
#pragma once

#include "ir/Buffer.h"

#include <deque>
#include <set>
#include <unordered_set>

namespace looplift::ir {

class Arena {
public:
  /// An arena is in the scope of one thread at a time. Scopes nest.
  class Scope {
  public:
    explicit Scope(Arena &arena);
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;
    ~Scope();

  private:
    Arena *outer;
  };

  static Arena &current();

  /// A node that equals no other.
  Expr add(Node node);
  /// The one node with that content.
  Expr intern(Node node);
  const Buffer *intern(Buffer buffer);
  unsigned newLabel() { return ++lastLabel; }

private:
  struct ByContent {
    std::size_t operator()(const Node *node) const;
    bool operator()(const Node *a, const Node *b) const;
  };

  std::deque<Node> nodes;
  std::unordered_set<const Node *, ByContent, ByContent> interned;
  std::set<Buffer> buffers;
  unsigned lastLabel = 0;
};

} // namespace looplift::ir
