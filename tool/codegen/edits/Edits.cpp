#include "codegen/edits/Edits.h"

#include "ir/Spans.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <map>
#include <set>

namespace looplift::codegen {
namespace {

/// What is inserted at one anchor.
struct Insertion {
  std::string closing;
  std::string whole; ///< Wraps round no text.
  std::string opening;

  [[nodiscard]] std::string text() const { return closing + whole + opening; }
};

using Insertions = std::map<ir::Anchor, Insertion>;

Insertions insertionsOf(const std::vector<Wrap> &wraps) {
  const auto outerFirst = [](const Wrap &first, const Wrap &second) {
    return ir::OuterFirst()(first.span, second.span);
  };
  Insertions insertions;
  for (const Wrap &wrap : std::multiset<Wrap, decltype(outerFirst)>(wraps.begin(), wraps.end())) {
    if (wrap.span.begin == wrap.span.end) {
      insertions[wrap.span.begin].whole += wrap.before + wrap.after;
    } else {
      insertions[wrap.span.begin].opening += wrap.before;
      insertions[wrap.span.end].closing.insert(0, wrap.after);
    }
  }
  return insertions;
}

std::size_t breaksIn(std::string_view text) { return std::ranges::count(text, '\n'); }

/// The invocation's tokens with the insertions among them, on as many lines as it had.
Replacement expand(const ir::UserFile &file, ir::Anchor start, const Insertions &insertions) {
  const ir::Expansion &expansion = file.expansions.at(start.offset);
  std::string text = " ";
  for (const auto [index, token] : llvm::enumerate(expansion.tokens)) {
    start.token = static_cast<int>(index);
    if (const auto found = insertions.find(start); found != insertions.end())
      text += found->second.text();
    text += token + ' ';
  }
  const std::size_t breaks =
      breaksIn(std::string_view(file.bytes).substr(start.offset, expansion.end - start.offset));
  text.append(breaks - std::min(breaks, breaksIn(text)), '\n');
  return {start.offset, expansion.end, text};
}

Replacement insert(const ir::UserFile &file, unsigned offset, std::string text) {
  const std::string_view bytes = file.bytes;
  if (offset > 0 && !text.empty() &&
      (llvm::isAlnum(bytes[offset - 1]) || bytes[offset - 1] == '_') && llvm::isAlpha(text.front()))
    text.insert(0, " ");
  // A directive must begin its line.
  if (bytes.substr(offset).starts_with('#'))
    text += fmt::format("\n#line {}\n", lineAt(file, offset));
  return {offset, offset, std::move(text)};
}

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
  const std::size_t breaks = breaksIn(words);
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

/// gcc moves a `#pragma` out of a macro's arguments, and Clang refuses it. Both leave a `_Pragma`
/// in its place.
std::vector<Replacement> pragmasInArguments(std::string_view bytes,
                                            const std::vector<Wrap> &wraps) {
  static const llvm::Regex pragma("\n[ \t]*(#[ \t]*pragma((\\\\\r?\n|[^\r\n])*))");
  std::map<unsigned, Replacement> found;
  for (const Wrap &wrap : wraps) {
    llvm::StringRef text =
        llvm::StringRef(bytes).slice(wrap.span.begin.offset, wrap.span.end.offset);
    if (wrap.after != ")" || !text.contains('#'))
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

} // namespace

unsigned lineAt(const ir::UserFile &file, unsigned offset) {
  const auto next = file.lineNumbers.upper_bound(offset);
  const auto [start, line] = next == file.lineNumbers.begin()
                                 ? std::pair<const unsigned, unsigned>(0, 1)
                                 : *std::prev(next);
  return line + breaksIn(std::string_view(file.bytes).substr(start, offset - start));
}

std::string edit(const ir::UserFile &file, const std::vector<Wrap> &wraps,
                 std::vector<Replacement> replacements, const std::string &prologue) {
  const Insertions insertions = insertionsOf(wraps);
  llvm::append_range(replacements, pragmasInArguments(file.bytes, wraps));
  std::optional<unsigned> expanded;
  for (const auto &[anchor, insertion] : insertions) {
    if (anchor.token < 0)
      replacements.push_back(insert(file, anchor.offset, insertion.text()));
    else if (std::exchange(expanded, anchor.offset) != anchor.offset)
      replacements.push_back(expand(file, anchor, insertions));
  }
  std::ranges::sort(replacements, {},
                    [](const Replacement &part) { return std::pair(part.begin, part.end); });

  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  const std::string_view bytes = file.bytes;
  std::size_t done = bytes.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
  std::string text = std::string(bytes.substr(0, done)) + prologue;
  for (const Replacement &replacement : replacements) {
    text.append(bytes.substr(done, replacement.begin - done)).append(replacement.text);
    done = replacement.end;
  }
  return text.append(bytes.substr(done));
}

} // namespace looplift::codegen
