#include "ir/PrintOutline.h"

#include "ir/Print.h"

#include <fmt/format.h>

namespace looplift::ir {
namespace {

std::string selectorNote(const Function &function) {
  if (function.instantiations == 1)
    return "";
  return function.selector.empty() ? " with no selector" : " if " + function.selector;
}

void printSequence(const Function &function, const Sequence &sequence, void (*prepare)(Region &),
                   std::string &text) {
  for (std::size_t index = 0; index < sequence.statements.size(); ++index) {
    const Statement &statement = sequence.statements[index];
    if (statement.isNest() || !statement.callees.empty()) {
      text += fmt::format("{}:{}{}", function.name, statement.where.line, selectorNote(function));
      Lowered lowered = sequence.lower(index, 1, LargeArrays::InMemory);
      if (auto *region = std::get_if<Region>(&lowered)) {
        if (prepare)
          prepare(*region);
        text += "\n" + print(*region);
        continue;
      }
      const auto &refusal = std::get<Refusal>(lowered);
      text += fmt::format(" refused at {}: {} [{}]\n", refusal.where.line, refusal.cause,
                          nameOf(refusal.reason));
    }
    for (const Sequence &child : statement.children)
      printSequence(function, child, prepare, text);
  }
}

} // namespace

std::string printLowered(const Outline &outline, void (*prepare)(Region &)) {
  std::string text;
  for (const Function &function : outline)
    printSequence(function, function.body, prepare, text);
  return text;
}

} // namespace looplift::ir
