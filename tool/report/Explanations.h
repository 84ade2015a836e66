// What each reason means and how to lift it. The manual's page docs/reasons.md is the only copy:
// it is built into the program, and each of its sections and table rows is an entry.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace looplift::report {

struct Explanation {
  /// For the causes that have these words, and that the usual remedy would not lift.
  struct Special {
    std::string words;
    std::string remedy;
  };

  [[nodiscard]] const std::string &remedyFor(std::string_view cause) const;

  std::string name;
  /// The first paragraph.
  std::string meaning;
  /// A clause for a remark's note. Empty for a remark that is no reason.
  std::string remedy;
  /// The whole entry, for a terminal.
  std::string text;
  std::vector<Special> specials;
};

/// Null for an unknown name.
const Explanation *findExplanation(std::string_view name);
const Explanation &nearestExplanation(std::string_view name);

/// Every name and meaning, a line each.
std::string listExplanations();

} // namespace looplift::report
