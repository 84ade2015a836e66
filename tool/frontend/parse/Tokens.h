// The tokens that the parser saw in the user's files of one unit, which turn Clang's locations into
// places where text can be inserted.
//   #define EACH(i) for (i = 0; i < n; i++)
//   EACH(i) a[i] = 0;        before `for` is a place in the file; before `n`, in the expansion
// A place inside an expansion is given only if the expansion can stand in for its invocation.
#pragma once

#include "ir/HostText.h"
#include "ir/Source.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Token.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace looplift::frontend {

class Tokens {
public:
  /// Starts to listen. Until `publish`, it shares nothing with other units.
  explicit Tokens(clang::Preprocessor &preprocessor);
  /// For each token that the parser gets.
  void see(const clang::Token &token);
  /// After a parse without errors: adds what this unit has seen to the program's files, to which
  /// its anchors then refer.
  void publish(std::vector<ir::UserFile> &programFiles);

  [[nodiscard]] const std::vector<ir::Inclusion> &inclusions() const { return includes; }
  [[nodiscard]] bool usesCounter() const { return counterUsed; }
  /// The user's macros that are defined before the source's first line.
  [[nodiscard]] const std::set<std::string> &givenMacros() const { return given; }
  /// The user's file in which this place, or the outermost macro round it, is written.
  [[nodiscard]] std::optional<unsigned> fileOf(clang::SourceLocation place) const;
  /// Before a token, and before the pragmas that belong to it if it begins a loop.
  [[nodiscard]] std::optional<ir::Anchor> before(clang::SourceLocation token) const;
  [[nodiscard]] std::optional<ir::Anchor> after(clang::SourceLocation token) const;
  /// For ordering only: `before`, or else a point just inside the macro's invocation.
  [[nodiscard]] std::optional<ir::Anchor> near(clang::SourceLocation token) const;
  /// Round tokens that are all in one argument of a macro, where that argument is written.
  /// Empty if the macro has another use for them, which an edit would change too.
  [[nodiscard]] std::optional<ir::Span> inArgument(clang::SourceRange range) const;
  /// False if it cuts a pair of parentheses, as an operand of a fold expression may seem to.
  [[nodiscard]] bool isBalanced(clang::SourceRange range) const;
  /// The token after this one, if it is of that kind.
  [[nodiscard]] clang::SourceLocation next(clang::SourceLocation token,
                                           clang::tok::TokenKind kind) const;

private:
  class Listener;

  struct Seen {
    clang::SourceLocation place;
    clang::tok::TokenKind kind;
    unsigned length;
    int indexInExpansion;
    clang::SourceLocation firstPragma; ///< For a loop's keyword.
  };

  void moveFilesTo(std::vector<ir::UserFile> &programFiles);
  void seePragma(clang::SourceLocation place, llvm::StringRef words);
  int addToExpansion(const clang::Token &token);
  /// Null unless the token came from `__FILE__` or `__LINE__`, and Clang's value will not do.
  [[nodiscard]] const std::string *portableSpelling(clang::SourceLocation token) const;
  [[nodiscard]] bool isFaithful(clang::SourceLocation token) const;
  [[nodiscard]] const Seen *find(clang::SourceLocation token) const;
  [[nodiscard]] std::optional<ir::Anchor> inFile(clang::SourceLocation place,
                                                 unsigned skip = 0) const;
  [[nodiscard]] std::optional<ir::Anchor> inExpansion(clang::SourceLocation token, int index) const;

  clang::Preprocessor &preprocessor;
  const clang::SourceManager &sources;
  std::vector<ir::UserFile> ownFiles;
  /// This unit's, and once they are published the program's.
  std::vector<ir::UserFile> *files = &ownFiles;
  llvm::DenseMap<clang::FileID, unsigned> userFiles;
  std::vector<ir::Inclusion> includes;
  std::vector<Seen> seen;
  llvm::DenseMap<clang::SourceLocation, unsigned> indexOfToken;
  llvm::DenseMap<clang::SourceLocation, ir::Expansion> expansions;
  /// By the place of the built-in macro's name.
  llvm::DenseMap<clang::SourceLocation, std::string> portableSpellings;
  /// Of the tokens of the latest expansion: the place in the file, and where they are spelled.
  llvm::DenseSet<std::pair<clang::SourceLocation, clang::SourceLocation>> origins;
  std::set<std::string> given;
  /// The pragmas that no token of their own expansion precedes.
  llvm::DenseSet<clang::SourceLocation> leadingPragmas;
  /// The index of each other one that stands among its expansion's tokens.
  llvm::DenseMap<clang::SourceLocation, int> innerPragmas;
  clang::SourceLocation pendingPragma;
  bool counterUsed = false;
  bool inDirective = false;
  bool afterMacroName = false;
};

} // namespace looplift::frontend
