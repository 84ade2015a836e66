#include "codegen/syntax/Names.h"

#include "ir/Intrinsic.h"

#include <clang/Basic/IdentifierTable.h>
#include <clang/Basic/LangOptions.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/TargetParser/Triple.h>

namespace looplift::codegen {
namespace {

/// In C++20 with GNU's extensions, or to the preprocessor.
bool isKeyword(llvm::StringRef name) {
  static const clang::IdentifierTable keywords = [] {
    clang::LangOptions language;
    std::vector<std::string> includes;
    clang::LangOptions::setLangDefaults(language, clang::Language::CXX, llvm::Triple(), includes,
                                        clang::LangStandard::lang_gnucxx20);
    language.CXXOperatorNames = language.GNUKeywords = language.Char8 = language.Coroutines = true;
    language.WChar = language.Bool = true;
    return clang::IdentifierTable(language);
  }();
  const auto found = keywords.find(name);
  return name == "defined" ||
         (found != keywords.end() && found->second->getTokenID() != clang::tok::identifier);
}

/// Whether generated code may call a function of that name, for any floating-point type.
bool isInLibm(llvm::StringRef name) {
  return ir::libmFunction(name) || (name.ends_with('l') && ir::libmFunction(name.drop_back()));
}

std::string legalName(llvm::StringRef wanted) {
  std::string name;
  for (const char letter : wanted.ltrim('_'))
    name += llvm::isAlnum(letter) || letter == '_'
                ? std::string(1, letter)
                : fmt::format("x{:02x}", static_cast<unsigned char>(letter));
  const llvm::StringRef word = name;
  if (word.starts_with_insensitive("looplift_") || (!word.empty() && llvm::isDigit(word[0])))
    return "v" + name;
  return isKeyword(word) || isInLibm(word) || word.contains(KernelMark) ? name + "_" : name;
}

} // namespace

Code Names::fresh(const std::string &wanted) {
  const std::string legal = legalName(wanted);
  const std::string stem = legal.empty() ? "t" : legal + "_";
  std::string name = legal;
  while (name.empty() || !taken.insert(name).second)
    name = fmt::format("{}{}", stem, ++lastNumber[stem]);
  return name;
}

Code Names::borrow(const std::string &wanted) {
  const Code name = fresh(wanted);
  if (!wanted.empty())
    users->insert(name.text());
  return name;
}

Code Names::of(ir::Expr storage, const std::string &wanted) {
  Code &name = names[storage];
  return name = name ? name : borrow(wanted);
}

} // namespace looplift::codegen
