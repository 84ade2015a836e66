#include "codegen/edits/Layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

#include <vector>

namespace looplift::codegen {
namespace {

using llvm::StringRef;

constexpr std::size_t TabWidth = 8;
constexpr std::size_t BlockIndent = 2;
constexpr std::size_t ContinuationIndent = 4;

/// A space after a comma or an operator.
struct Gap {
  std::size_t position;
  /// The places just past the parentheses that are open there.
  std::vector<std::size_t> open;
  bool isInProduct;

  [[nodiscard]] auto binding() const { return std::pair(open.size(), isInProduct); }
};

std::vector<Gap> gapsIn(StringRef line) {
  std::vector<Gap> gaps;
  std::vector<std::size_t> open;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (quote != 0) {
      at += letter == '\\' ? 1 : 0;
      quote = letter == quote ? '\0' : quote;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else if (letter == '(') {
      open.push_back(at + 1);
    } else if (letter == ')' && !open.empty()) {
      open.pop_back();
    } else if (letter == ' ' && at > 0 && StringRef(",=&|?:+-*/<>;").contains(line[at - 1])) {
      gaps.push_back({at, open, line[at - 1] == '*' || line[at - 1] == '/'});
    }
  }
  return gaps;
}

/// Of the gaps within reach, the last of those that bind least; or else the first beyond.
const Gap *chooseGap(const std::vector<Gap> &gaps, std::size_t from, std::size_t reach) {
  const Gap *chosen = nullptr;
  for (const Gap &gap : gaps)
    if (gap.position > from &&
        (chosen == nullptr || (gap.position <= reach && gap.binding() <= chosen->binding())))
      chosen = &gap;
  return chosen;
}

/// The rest of a broken line stands under its open parenthesis, if that leaves it room.
std::string breakUp(StringRef line, const std::string &margin) {
  const std::size_t width = ColumnLimit - std::min(columnAfter(margin), ColumnLimit / 2);
  const std::vector<Gap> gaps = gapsIn(line);
  std::vector<std::size_t> columns; // Of each character that has been placed.
  std::string text = margin;
  std::size_t indent = 0;
  while (indent + line.size() - columns.size() > width) {
    const std::size_t from = columns.size();
    const Gap *const gap = chooseGap(gaps, from, from + width - indent);
    if (gap == nullptr)
      break;
    llvm::append_range(columns, llvm::seq(indent, indent + gap->position + 1 - from));
    const bool aligns = !gap->open.empty() && columns[gap->open.back()] <= width / 2;
    indent = aligns ? columns[gap->open.back()] : ContinuationIndent;
    text += line.slice(from, gap->position).str() + '\n' + margin + std::string(indent, ' ');
  }
  return text + line.substr(columns.size()).str();
}

} // namespace

std::size_t columnAfter(StringRef text, std::size_t column) {
  for (const char letter : text)
    column = letter == '\n' ? 0 : column + (letter == '\t' ? TabWidth - column % TabWidth : 1);
  return column;
}

std::string layOut(StringRef lines, StringRef margin, unsigned &depth) {
  std::vector<std::string> laid;
  for (const StringRef line : llvm::split(lines, '\n')) {
    depth -= line.starts_with("}") ? 1 : 0;
    laid.push_back(breakUp(line, margin.str() + std::string(BlockIndent * depth, ' ')));
    depth += line.ends_with("{") ? 1 : 0;
  }
  return llvm::join(laid, "\n");
}

std::string onOneLine(StringRef lines) { return llvm::join(llvm::split(lines, '\n'), " "); }

} // namespace looplift::codegen
