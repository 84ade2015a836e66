#include "driver/compiler/Unit.h"

#include "driver/compiler/Flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Process.h>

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

Words compilerEnvironment() {
  Words settings(includeVariables.begin(), includeVariables.end());
  llvm::append_values(settings, "SOURCE_DATE_EPOCH", "MPICH_CC", "MPICH_CXX", "OMPI_CC",
                      "OMPI_CXX");
  for (std::string &setting : settings)
    if (const auto value = llvm::sys::Process::GetEnv(setting))
      setting += "=" + *value;
  return settings;
}

Command Unit::command(const Words &more, const Path &file) const {
  Words words = compiler;
  llvm::append_range(words, flags);
  llvm::append_range(words, more);
  llvm::append_values(words, "-x", nameOf(language), file.empty() ? source : file.string());
  return {words, directory, environment};
}

Words Unit::translationFlags() const {
  Words words{"-w", "-iquote" + (directory / source).lexically_normal().parent_path().string()};
  if (language == Language::C &&
      lastOf(flags, {"-fexceptions", "-fno-exceptions"}) != "-fexceptions")
    llvm::append_values(words, "-fexceptions", "-U__EXCEPTIONS");
  return words;
}

Fields Unit::fields() const {
  Fields fields;
  fields.addAll("compiler", compiler).add("directory", directory.string()).add("source", source);
  fields.add("language", nameOf(language)).addAll("flag", flags);
  return fields.addAll("environment", environment);
}

Unit Unit::from(const Fields &fields) {
  Unit unit{fields.all("compiler"), fields.one("directory"), fields.one("source"),
            fields.one("language") == nameOf(Language::C) ? Language::C : Language::Cxx,
            fields.all("flag")};
  if (Words environment = fields.all("environment"); !environment.empty())
    unit.environment = std::move(environment);
  return unit;
}

} // namespace looplift::driver
