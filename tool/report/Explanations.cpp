#include "report/Explanations.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <vector>

namespace looplift::report {
namespace {

using llvm::StringRef;

constexpr std::string_view Page =
#include "reasons.md.inc"
    ;

/// Markdown as a compiler would write it: names in quotes, and code indented.
std::string plain(StringRef markdown) {
  std::string text;
  bool inCode = false;
  for (const StringRef line : llvm::split(markdown.trim(), '\n')) {
    if (line.starts_with("```"))
      inCode = !inCode;
    else
      text += (inCode ? "    " + line.str() : line.ltrim("# ").str()) + "\n";
  }
  std::ranges::replace(text, '`', '\'');
  return text;
}

std::string remedyIn(StringRef text) {
  return text.split("\nRemedy: ").second.split(".\n").first.str();
}

Explanation entry(StringRef name, StringRef markdown) {
  constexpr llvm::StringLiteral heading = "If the cause says \"";
  const std::string text = plain(markdown);
  Explanation explanation{name.str(), text.substr(0, text.find('\n')), remedyIn(text), text};
  for (const StringRef special : llvm::drop_begin(llvm::split(text, heading)))
    explanation.specials.push_back({special.split('"').first.str(), remedyIn(special)});
  return explanation;
}

std::vector<Explanation> readPage() {
  const auto [sections, tables] = StringRef(Page).split("\n# ");
  std::vector<Explanation> entries;
  for (const StringRef section : llvm::split(sections.split("\n## ").second, "\n## ")) {
    const auto [name, body] = section.split('\n');
    entries.push_back(entry(name, body));
  }
  for (StringRef row : llvm::split(tables, '\n'))
    if (row.consume_front("| `") && row.consume_back(" |")) {
      const auto [name, cells] = row.split("` | ");
      const auto [meaning, remedy] = cells.split(" | ");
      entries.push_back(entry(
          name, remedy.empty() ? meaning.str() : (meaning + "\n\nRemedy: " + remedy + ".").str()));
    }
  return entries;
}

const std::vector<Explanation> &explanations() {
  static const std::vector<Explanation> all = readPage();
  return all;
}

} // namespace

const std::string &Explanation::remedyFor(std::string_view cause) const {
  const auto found = std::ranges::find_if(
      specials, [&](const Special &special) { return StringRef(cause).contains(special.words); });
  return found != specials.end() ? found->remedy : remedy;
}

const Explanation *findExplanation(std::string_view name) {
  const auto found = std::ranges::find(explanations(), name, &Explanation::name);
  return found != explanations().end() ? &*found : nullptr;
}

const Explanation &nearestExplanation(std::string_view name) {
  return *std::ranges::min_element(explanations(), {}, [&](const Explanation &other) {
    return StringRef(other.name).edit_distance(name);
  });
}

std::string listExplanations() {
  std::string text;
  for (const Explanation &explanation : explanations())
    text += fmt::format("{:<23}{}\n", explanation.name, explanation.meaning);
  return text;
}

} // namespace looplift::report
