#include "codegen/edits/UserLines.h"

#include "ir/Spans.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace looplift::codegen {

using llvm::StringRef;

UserLines::UserLines(const ir::UserFile &file, std::vector<ir::Span> arguments)
    : file(file), bytes(file.bytes),
      hasPlainNumbers(file.lineNumbers.empty() && bytes.count('\r') == bytes.count("\r\n")) {
  for (const auto [offset, letter] : llvm::enumerate(bytes))
    if (letter == '\n' || (letter == '\r' && !bytes.substr(offset).starts_with("\r\n")))
      starts.push_back(offset + 1);
  std::ranges::sort(arguments, ir::OuterFirst());
  for (const ir::Span &span : arguments)
    if (this->arguments.empty() || !ir::encloses(this->arguments.back(), span))
      this->arguments.push_back(span);
}

bool UserLines::allowBreakAt(const ir::Anchor &anchor) const {
  const auto invocation = file.expansions.lower_bound(anchor.offset);
  const auto argument = std::ranges::lower_bound(arguments, anchor, {}, &ir::Span::begin);
  return hasPlainNumbers && anchor.token < 0 &&
         (invocation == file.expansions.begin() ||
          std::prev(invocation)->second.end <= anchor.offset) &&
         (argument == arguments.begin() || std::prev(argument)->end <= anchor);
}

unsigned UserLines::numberAt(unsigned offset) const {
  const auto next = file.lineNumbers.upper_bound(offset);
  const auto [start, line] = next == file.lineNumbers.begin()
                                 ? std::pair<const unsigned, unsigned>(0, 1)
                                 : *std::prev(next);
  return line + (llvm::upper_bound(starts, offset) - llvm::upper_bound(starts, start));
}

StringRef UserLines::before(unsigned offset) const {
  return bytes.slice(*std::prev(llvm::upper_bound(starts, offset)), offset);
}

StringRef UserLines::after(unsigned offset) const {
  return bytes.slice(offset, bytes.find_first_of("\r\n", offset));
}

StringRef UserLines::marginAt(unsigned offset) const {
  const StringRef line = before(offset);
  return line.take_front(line.find_first_not_of(" \t"));
}

bool UserLines::endAt(unsigned offset) const {
  const StringRef rest = after(offset).trim();
  if (rest.starts_with("/*"))
    return rest.find("*/", 2) == rest.size() - 2;
  return rest.empty() ||
         (rest.starts_with("//") && !rest.ends_with("\\") && !rest.ends_with("?\?/"));
}

std::string UserLines::resume(unsigned offset) const {
  std::string padding = before(offset).str();
  std::ranges::replace_if(padding, [](char letter) { return letter != '\t'; }, ' ');
  return withBreaks(fmt::format("\n#line {}\n{}", numberAt(offset), padding));
}

std::string UserLines::withBreaks(StringRef text) const {
  const bool isCrlf = starts.size() > 1 && bytes.take_front(starts[1]).ends_with("\r\n");
  return isCrlf ? llvm::join(llvm::split(text, '\n'), "\r\n") : text.str();
}

} // namespace looplift::codegen
