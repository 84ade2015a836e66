#include "observe/user_text.h"

#include <utility>
#include <vector>

namespace looplift {
namespace {

/// The expansion of a macro has a blank between any two tokens.
std::string withoutPadding(std::string text) {
  for (const std::string_view padded : {" [", "[ ", " ]", "( ", " )", " .", ". ", " ->", "-> "})
    for (std::size_t at = 0; (at = text.find(padded, at)) != std::string::npos; ++at)
      text.erase(at + padded.find(' '), 1);
  return text;
}

/// How long the site is with which the text begins, or 0.
std::size_t lengthOfSite(std::string_view text) {
  if (!text.starts_with("::looplift_value_of("))
    return 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += static_cast<int>(text[at] == '(') - static_cast<int>(text[at] == ')');
    if (depth == 0 && text[at] == ')')
      return at + 1;
  }
  return text.size();
}

} // namespace

std::string withoutGuards(std::string_view text) {
  constexpr std::string_view prefix = "LOOPLIFT_";
  constexpr std::size_t isUsers = std::string::npos;
  std::string kept;
  // For each open parenthesis that is a guard's, where its argument begins. The last is the user's.
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (const std::size_t length = lengthOfSite(text.substr(at))) {
      kept += "(...)";
      at += length - 1;
      continue;
    }
    const std::size_t afterName = text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_", at);
    const bool inGuard = !open.empty() && open.back() != isUsers;
    if (text.substr(at).starts_with(prefix) && afterName < text.size() && text[afterName] == '(') {
      open.push_back(kept.size());
      at = afterName;
      continue;
    }
    if (text[at] == '(')
      open.push_back(isUsers);
    else if (text[at] == ')' && !open.empty())
      open.pop_back();
    if (inGuard && text[at] == ',')
      kept.resize(open.back());
    else if (!inGuard || (text[at] != ')' && (text[at] != ' ' || kept.size() != open.back())))
      kept += text[at];
  }
  return withoutPadding(std::move(kept));
}

} // namespace looplift
