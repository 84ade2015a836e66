#include "driver/Unit.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace looplift::driver {

std::string nameOf(Language language) { return language == Language::C ? "c" : "c++"; }

std::optional<Language> languageOf(const Path &file, const Words &compiler,
                                   const std::string &forced) {
  for (const Language language : {Language::C, Language::Cxx})
    if (forced == nameOf(language))
      return language;
  if (!forced.empty())
    return std::nullopt;
  const std::string extension = file.extension();
  if (llvm::is_contained({".cpp", ".cc", ".cxx", ".C", ".c++", ".cp", ".CPP"}, extension))
    return Language::Cxx;
  if (extension != ".c")
    return std::nullopt;
  const std::string program = compiler.empty() ? "" : Path(compiler.back()).filename().string();
  const bool forCxx = llvm::any_of(std::array{"++", "cxx", "CC"}, [&](const char *mark) {
    return llvm::StringRef(program).contains(mark);
  });
  return forCxx ? Language::Cxx : Language::C;
}

Command Unit::command(const Words &more, const Path &file) const {
  Words words = compiler;
  llvm::append_range(words, flags);
  llvm::append_range(words, more);
  llvm::append_values(words, "-x", nameOf(language), file.empty() ? source : file.string());
  return {words, directory};
}

Words Unit::translationFlags() const {
  Words words{"-w", "-iquote" + (directory / source).lexically_normal().parent_path().string()};
  if (language == Language::C)
    words.emplace_back("-fexceptions");
  return words;
}

Fields Unit::fields() const {
  Fields fields;
  fields.addAll("compiler", compiler).add("directory", directory.string()).add("source", source);
  return fields.add("language", nameOf(language)).addAll("flag", flags);
}

Unit Unit::from(const Fields &fields) {
  return {fields.all("compiler"), fields.one("directory"), fields.one("source"),
          fields.one("language") == nameOf(Language::C) ? Language::C : Language::Cxx,
          fields.all("flag")};
}

} // namespace looplift::driver
