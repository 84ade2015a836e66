#include "frontend/parse/ArrayCasts.h"

#include <clang/AST/Type.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>

namespace looplift::frontend {

using namespace clang;

namespace {

bool isAboutVariableArrays(const Diagnostic &error) {
  const auto isVariable = [&](unsigned index) {
    return error.getArgKind(index) == DiagnosticsEngine::ak_qualtype &&
           QualType::getFromOpaquePtr(reinterpret_cast<void *>(error.getRawArg(index)))
               ->isVariablyModifiedType();
  };
  return llvm::any_of(llvm::seq(error.getNumArgs()), isVariable);
}

} // namespace

void ArrayCasts::see(const Token &token, Preprocessor &preprocessor) {
  if (token.isAnnotation())
    return;
  const std::size_t index = seen.size();
  seen.push_back({token.getLocation(), token.getKind(),
                  token.is(tok::identifier) ? token.getIdentifierInfo() : nullptr});
  llvm::SmallVector<Token> added;
  const auto add = [&](tok::TokenKind kind, SourceLocation place, StringRef name = {}) {
    Token &made = added.emplace_back();
    made.startToken();
    made.setKind(kind);
    made.setLocation(place);
    if (!name.empty())
      made.setIdentifierInfo(preprocessor.getIdentifierInfo(name));
  };
  for (const Cast &cast : casts) {
    if (index == cast.last)
      add(tok::r_paren, token.getLocation());
    if (index + 1 != cast.first)
      continue;
    add(tok::l_paren, cast.begin);
    add(tok::kw_decltype, cast.begin, "decltype");
    add(tok::l_paren, cast.begin);
    add(tok::identifier, cast.begin, cast.variable);
    for (const tok::TokenKind kind : {tok::r_paren, tok::r_paren, tok::l_paren})
      add(kind, cast.begin);
  }
  if (!added.empty())
    preprocessor.EnterTokenStream(
        ArrayRef<Token>(added).copy(preprocessor.getPreprocessorAllocator()), true, true);
}

std::size_t ArrayCasts::indexOf(SourceLocation place) const {
  return std::ranges::find(seen, place, &Seen::place) - seen.begin();
}

void ArrayCasts::see(const Diagnostic &error) {
  const bool initializes = llvm::is_contained<unsigned>(
      {diag::err_init_conversion_failed, diag::err_lvalue_reference_bind_to_unrelated},
      error.getID());
  const bool assigns = llvm::is_contained<unsigned>(
      {diag::err_typecheck_convert_incompatible, diag::err_typecheck_convert_incompatible_pointer},
      error.getID());
  if ((!initializes && !assigns) || error.getNumRanges() == 0 || !isAboutVariableArrays(error))
    return;
  const CharSourceRange value = error.getRange(0);
  const std::size_t first = indexOf(value.getBegin());
  const std::size_t last = indexOf(value.getEnd());
  if (first < 2 || first > last || last == seen.size() ||
      (!initializes && seen[first - 1].kind != tok::equal))
    return;
  const std::size_t target = initializes ? indexOf(error.getLocation()) : first - 2;
  const auto isSame = [&](const Cast &other) { return other.first == first; };
  if (target < first && seen[target].name != nullptr && llvm::none_of(casts, isSame) &&
      llvm::none_of(noted, isSame))
    noted.push_back({first, last, value.getBegin(), seen[target].name->getName().str()});
}

bool ArrayCasts::restart() {
  seen.clear();
  llvm::append_range(casts, noted);
  return !std::exchange(noted, {}).empty();
}

} // namespace looplift::frontend
