// Steps through the text of an entry in a file of effects. After the first mistake it reads nothing
// more.
#pragma once

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <string>

namespace looplift::guards {

struct Scanner {
  void fail(llvm::StringRef expected) {
    const llvm::StringRef found = rest.ltrim().take_until(llvm::isSpace);
    if (mistake.empty()) {
      mistake = fmt::format("expected {} {}", expected.str(),
                            found.empty() ? "at the end" : "at '" + found.str() + "'");
      unread = rest.ltrim().size();
    }
    rest = {};
  }

  bool accept(llvm::StringRef text) {
    rest = rest.ltrim();
    return rest.consume_front(text);
  }

  void expect(llvm::StringRef text) {
    if (!accept(text))
      fail("'" + text.str() + "'");
  }

  /// The name that comes next, which is not consumed. It may hold hyphens.
  llvm::StringRef peekName() {
    rest = rest.ltrim();
    if (rest.empty() || !llvm::isAlpha(rest.front()))
      return {};
    return rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_' || c == '-'; });
  }

  /// `$N`, or 0 for `this`.
  unsigned argument() {
    unsigned number = 0;
    if (accept("this"))
      return 0;
    llvm::StringRef digits = rest;
    if (!digits.consume_front("$") || digits.consumeInteger(10, number) || number == 0)
      fail("an argument such as $1");
    else
      rest = digits;
    return number;
  }

  llvm::StringRef rest;
  /// Empty, or what was expected and where.
  std::string mistake;
  /// How much text was left at the mistake.
  std::size_t unread = 0;
};

} // namespace looplift::guards
