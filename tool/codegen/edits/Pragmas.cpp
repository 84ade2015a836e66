#include "codegen/edits/Pragmas.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace looplift::codegen {
namespace {

/// Whether a raw string that begins in `text` is still open at its end.
bool isInRawString(llvm::StringRef text) {
  while (text.contains("R\"")) {
    const auto [delimiter, rest] = text.split("R\"").second.split('(');
    text = text.split("R\"").second;
    if (delimiter.size() > 16 || delimiter.find_first_of("\" \n)") != llvm::StringRef::npos)
      continue;
    const std::string closing = fmt::format("){}\"", delimiter.str());
    if (!rest.contains(closing))
      return true;
    text = rest.split(closing).second;
  }
  return false;
}

/// What follows `#pragma`, as a `_Pragma` on as many lines.
std::string asOperator(llvm::StringRef words) {
  const std::size_t breaks = words.count('\n');
  std::string text;
  while (!words.empty()) {
    if (words.consume_front("\\\n") || words.consume_front("\\\r\n"))
      continue;
    if (words.front() == '"' || words.front() == '\\')
      text += '\\';
    text += words.front();
    words = words.drop_front();
  }
  return fmt::format("_Pragma(\"{}\"){}", text, std::string(breaks, '\n'));
}

} // namespace

std::vector<Replacement> pragmasInArguments(std::string_view bytes,
                                            const std::vector<Wrap> &wraps) {
  static const llvm::Regex pragma("\n[ \t]*(#[ \t]*pragma((\\\\\r?\n|[^\r\n])*))");
  std::map<unsigned, Replacement> found;
  for (const Wrap &wrap : wraps) {
    llvm::StringRef text =
        llvm::StringRef(bytes).slice(wrap.span.begin.offset, wrap.span.end.offset);
    if (!wrap.isMacro() || !text.contains('#'))
      continue;
    for (llvm::SmallVector<llvm::StringRef, 4> parts; pragma.match(text, &parts);) {
      const unsigned begin = parts[1].begin() - bytes.data();
      const unsigned end = begin + parts[1].size();
      if (!isInRawString(bytes.substr(wrap.span.begin.offset, begin - wrap.span.begin.offset)))
        found.try_emplace(begin, Replacement{begin, end, asOperator(parts[2])});
      text = text.substr(parts[1].end() - text.begin());
    }
  }
  const auto replacements = llvm::make_second_range(found);
  return {replacements.begin(), replacements.end()};
}

} // namespace looplift::codegen
