// Lets Clang take a pointer to a variable-length array for another of the same shape, as g++ does.
//   double (*a)[ny][nx] = (double (*)[ny][nx])storage;
// To Clang these are two types. A first parse notes where it says so. A second parse is given
// `(decltype(a))(...)` round each such value, as tokens that take no room in the text.
#pragma once

#include <clang/Basic/Diagnostic.h>
#include <clang/Lex/Token.h>

#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace looplift::frontend {

class ArrayCasts {
public:
  /// For each token that the parser gets.
  void see(const clang::Token &token, clang::Preprocessor &preprocessor);
  void see(const clang::Diagnostic &error);
  /// Readies it for another parse of the same source. False if that would get no further cast.
  bool restart();

private:
  /// Tokens are counted, since every parse meets the same ones, at the same locations.
  struct Cast {
    std::size_t first;
    std::size_t last;
    clang::SourceLocation begin;
    std::string variable;
  };
  struct Seen {
    clang::SourceLocation place;
    clang::tok::TokenKind kind;
    const clang::IdentifierInfo *name;
  };

  [[nodiscard]] std::size_t indexOf(clang::SourceLocation place) const;

  std::vector<Seen> seen;
  std::vector<Cast> casts;
  std::vector<Cast> noted;
};

} // namespace looplift::frontend
