#include "frontend/host/Directives.h"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/STLExtras.h>

namespace looplift::frontend {
namespace {

using ir::Directive;
using llvm::StringRef;

bool belongsToStatement(StringRef first, StringRef second) {
  if (first == "omp")
    return !llvm::is_contained({"declare", "begin", "end", "threadprivate", "requires"}, second);
  if (first == "GCC" || first == "clang")
    return llvm::is_contained({"ivdep", "unroll", "novector", "loop"}, second);
  return llvm::is_contained(
      {"acc", "ivdep", "simd", "vector", "novector", "unroll", "nounroll", "scop", "endscop"},
      first);
}

/// `words` follow the `#`.
std::optional<Directive> kindOf(std::vector<StringRef> words) {
  words.resize(3);
  if (words[0].starts_with("if"))
    return Directive::If;
  if (words[0].starts_with("el"))
    return Directive::Else;
  if (words[0] == "endif")
    return Directive::EndIf;
  if (words[0] == "error" || (words[0] == "pragma" && belongsToStatement(words[1], words[2])))
    return std::nullopt;
  return Directive::Other;
}

void addDirectives(const std::string &bytes, unsigned file,
                   std::map<ir::Anchor, Directive> &directives) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.Digraphs = language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, bytes.data(), bytes.data(), bytes.data() + bytes.size());
  clang::Token token;
  const auto word = [&] {
    return token.is(clang::tok::raw_identifier) ? token.getRawIdentifier() : StringRef();
  };
  lexer.LexFromRawLexer(token);
  while (token.isNot(clang::tok::eof)) {
    const ir::Anchor place{file, lexer.getCurrentBufferOffset() - token.getLength()};
    const bool begins = token.is(clang::tok::hash) && token.isAtStartOfLine();
    if (word() == "_Pragma")
      directives[place] = Directive::Other;
    std::vector<StringRef> words;
    for (lexer.LexFromRawLexer(token);
         begins && token.isNot(clang::tok::eof) && !token.isAtStartOfLine();
         lexer.LexFromRawLexer(token))
      words.push_back(word());
    if (const std::optional<Directive> kind = begins ? kindOf(words) : std::nullopt)
      directives[place] = *kind;
  }
}

} // namespace

std::map<ir::Anchor, Directive> directivesIn(const std::vector<ir::UserFile> &files) {
  std::map<ir::Anchor, Directive> directives;
  for (const auto [index, file] : llvm::enumerate(files))
    addDirectives(file.bytes, index, directives);
  return directives;
}

} // namespace looplift::frontend
