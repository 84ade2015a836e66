// Which variables and local arrays hold a value that matters later.
//   for (i...) { b[i] = a[i] - previous; previous = a[i]; }     `previous` is live at the head
// An assignment to a dead variable keeps nothing alive. Only what the body assigns is tracked.
#pragma once

#include "ir/Walk.h"

#include <map>

namespace looplift::ir {

/// Keeps pointers into the body, which must not move while it is asked.
class Liveness {
public:
  /// An assignment to one of `watched` matters, though it makes nothing live at the end.
  Liveness(const Body &body, const ExprSet &liveAtEnd, ExprSet watched = {});

  [[nodiscard]] const ExprSet &atStart() const { return start; }
  /// Not kept for the assignments and declarations within loops, which may be thousands.
  [[nodiscard]] const ExprSet &after(const Stmt &stmt) const { return afterStmt.at(&stmt); }
  /// At the start of a loop's body.
  [[nodiscard]] const ExprSet &atHead(const Stmt &loop) const { return head.at(&loop); }
  /// False for a statement whose removal nothing would notice.
  [[nodiscard]] bool matters(const Stmt &stmt) const { return needed.contains(&stmt); }

private:
  /// Each turns what is live after into what is live before, and says whether the code matters.
  bool pass(const Body &body, ExprSet &live);
  bool pass(const Stmt &stmt, ExprSet &live);
  bool passLoop(const Stmt &loop, ExprSet &live);

  int openLoops = 0;
  ExprSet watched;
  ExprSet tracked;
  ExprSet start;
  std::map<unsigned, ExprSet> afterLabel;
  std::map<const Stmt *, ExprSet> afterStmt;
  std::map<const Stmt *, ExprSet> head;
  std::set<const Stmt *> needed;
};

} // namespace looplift::ir
