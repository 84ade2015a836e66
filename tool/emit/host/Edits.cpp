#include "emit/host/Edits.h"

#include "ir/Spans.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <map>
#include <set>

namespace looplift::emit {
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

Replacement insert(std::string_view bytes, unsigned offset, std::string text) {
  if (offset > 0 && !text.empty() &&
      (llvm::isAlnum(bytes[offset - 1]) || bytes[offset - 1] == '_') && llvm::isAlpha(text.front()))
    text.insert(0, " ");
  // A directive must begin its line.
  if (bytes.substr(offset).starts_with('#'))
    text += fmt::format("\n#line {}\n", 1 + breaksIn(bytes.substr(0, offset)));
  return {offset, offset, std::move(text)};
}

} // namespace

std::string edit(const ir::UserFile &file, const std::vector<Wrap> &wraps,
                 std::vector<Replacement> replacements, const std::string &prologue) {
  const Insertions insertions = insertionsOf(wraps);
  std::optional<unsigned> expanded;
  for (const auto &[anchor, insertion] : insertions) {
    if (anchor.token < 0)
      replacements.push_back(insert(file.bytes, anchor.offset, insertion.text()));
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

} // namespace looplift::emit
