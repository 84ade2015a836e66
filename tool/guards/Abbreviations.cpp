#include "guards/Abbreviations.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::guards {
namespace {

using llvm::StringRef;

/// Reads up to a comma or a parenthesis that closes no other.
StringRef readArgument(Scanner &text) {
  int depth = 0;
  const StringRef argument = text.rest.take_until([&](char c) {
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    return depth < 0 || (depth == 0 && c == ',');
  });
  text.rest = text.rest.drop_front(argument.size());
  return argument.trim();
}

std::string asOperand(StringRef argument) {
  StringRef digits = argument;
  digits.consume_front("$");
  const bool isAtom =
      llvm::all_of(digits, llvm::isDigit) || Scanner{argument}.peekName() == argument;
  return isAtom ? argument.str() : '(' + argument.str() + ')';
}

} // namespace

std::vector<std::string> expandBraces(StringRef name) {
  const auto [head, rest] = name.split('{');
  if (!rest.contains('}'))
    return {name.str()};
  const auto [choices, tail] = rest.split('}');
  std::vector<std::string> names;
  for (const StringRef choice : llvm::split(choices, ','))
    for (const std::string &ending : expandBraces(tail))
      names.push_back((head + choice + ending).str());
  return names;
}

void Macros::define(Scanner &text) {
  const auto readName = [&] {
    const StringRef name = text.peekName();
    if (name.empty())
      text.fail("a name");
    text.accept(name);
    return name.str();
  };
  const std::string name = readName();
  Macro macro;
  if (text.accept("(")) {
    do
      macro.parameters.push_back(readName());
    while (text.accept(","));
    text.expect(")");
  }
  text.expect(":=");
  macro.body = StringRef(expand(text)).trim();
  macros[name] = std::move(macro);
}

std::string Macros::expand(Scanner &text) const {
  std::string result;
  while (!text.rest.empty()) {
    const StringRef name = llvm::isAlpha(text.rest.front()) ? text.peekName() : StringRef();
    const StringRef token = text.rest.take_front(std::max<std::size_t>(name.size(), 1));
    text.rest = text.rest.drop_front(token.size());
    const auto found = macros.find(std::string_view(name));
    if (found == macros.end()) {
      result += token;
      continue;
    }
    const Macro &macro = found->second;
    Macros arguments;
    for (const auto [index, parameter] : llvm::enumerate(macro.parameters)) {
      text.expect(index == 0 ? "(" : ",");
      Scanner argument{readArgument(text)};
      arguments.macros[parameter].body = asOperand(expand(argument));
      if (!argument.mistake.empty())
        text = argument;
    }
    if (!macro.parameters.empty())
      text.expect(")");
    Scanner body{macro.body};
    result += arguments.expand(body);
  }
  return result;
}

} // namespace looplift::guards
