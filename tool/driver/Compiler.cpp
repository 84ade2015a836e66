#include "driver/Compiler.h"

#include "driver/Cache.h"
#include "driver/Flags.h"
#include "driver/Installation.h"
#include "driver/Messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>
#include <llvm/TargetParser/Host.h>

namespace looplift::driver {
namespace {

std::string ask(const Unit &unit) {
  const Outcome outcome = capture(unit.command({"-E", "-v", "-dM"}, "/dev/null"));
  if (outcome.status != 0)
    throw Failure("'{}' does not answer as gcc or clang would: {}", unit.compiler.back(),
                  firstError(outcome.errors));
  return Fields().add("macros", outcome.output).add("log", outcome.errors).text();
}

Compiler understand(const Fields &answer) {
  Compiler compiler;
  const std::string macros = answer.one("macros");
  for (llvm::StringRef line : llvm::split(macros, '\n'))
    if (line.consume_front("#define "))
      compiler.macros.emplace(line.split(' '));

  const std::string log = answer.one("log");
  const llvm::StringRef list =
      llvm::StringRef(log).split("<...> search starts here:\n").second.split("End of search").first;
  for (const llvm::StringRef line : llvm::split(list.rtrim(), '\n')) {
    const Path folder = line.trim().str();
    if (folder.empty())
      continue;
    compiler.folders.push_back(folder);
    if (exists(folder / "stdarg.h") && !exists(folder / "stdio.h"))
      compiler.builtinFolders.push_back(folder);
  }
  return compiler;
}

/// The dialect that the compiler takes when it is given none.
std::string defaultStandard(const Compiler &compiler, Language language) {
  const bool isC = language == Language::C;
  const auto macro = compiler.macros.find(isC ? "__STDC_VERSION__" : "__cplusplus");
  const std::string year = macro == compiler.macros.end() ? "1989" : macro->second.substr(0, 4);
  const std::map<std::string, std::string> drafts{{"1997", "98"}, {"2021", "23"}, {"2024", "26"}};
  const std::string name = isC && year >= "2020"   ? "23"
                           : drafts.contains(year) ? drafts.at(year)
                                                   : year.substr(2);
  return fmt::format("-std=gnu{}{}", isC ? "" : "++", name);
}

} // namespace

bool Compiler::hasFusedMultiplyAdd() const {
  return llvm::any_of(std::array{"__FP_FAST_FMA", "__FMA__", "__FMA4__", "__ARM_FEATURE_FMA"},
                      [&](const char *name) { return macros.contains(name); });
}

bool Compiler::needsFatObjects() const {
  constexpr int firstWithTheFlag = 18;
  return isClang() && std::stoi(macros.at("__clang_major__")) >= firstWithTheFlag;
}

bool Compiler::owns(const Path &header) const {
  return llvm::any_of(folders, [&](const Path &folder) { return isInside(header, folder); });
}

Fields identityOf(const Words &words) {
  Fields identity;
  for (const std::string &word : words)
    identity.add("program", stampOf(findProgram(word).value_or(word)));
  for (const char *name :
       {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "MPICH_CC", "MPICH_CXX", "OMPI_CC",
        "OMPI_CXX", "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"})
    identity.add(name, llvm::sys::Process::GetEnv(name).value_or(""));
  // For -march=native in a home folder that several machines share.
  return identity.add("processor", llvm::sys::getHostCPUName());
}

const Compiler &compilerOf(const Unit &unit) {
  Unit bare = unit;
  bare.flags = wordsOf(classify(unit.flags), {Role::Target, Role::Toolchain});
  Fields key = identityOf(unit.compiler);
  key.add("probe", nameOf(unit.language)).addAll("flag", bare.flags);

  static std::map<std::string, Compiler> known;
  if (const auto found = known.find(key.text()); found != known.end())
    return found->second;
  const std::string answer = cache::findOrMake(key, [&] { return ask(bare); });
  return known[key.text()] = understand(Fields::parse(answer));
}

frontend::Source sourceForClang(const Unit &unit) {
  const Compiler &compiler = compilerOf(unit);
  const std::vector<Argument> flags = classify(unit.flags);
  Words words{"-x", nameOf(unit.language), defaultStandard(compiler, unit.language)};
  llvm::append_range(words, wordsOf(flags, {Role::Parsing, Role::Target}));
  if (!wordsOf(flags, {Role::OpenMP}).empty())
    llvm::append_values(words, "-fopenmp", "-fopenmp-version=45");
  // The last two keep the C library from replacing its functions with inline wrappers.
  llvm::append_values(words, "-Wno-everything", "-nostdinc", "-fno-inline", "-U_FORTIFY_SOURCE");
  for (const Path &folder : compiler.folders) {
    const bool builtin = llvm::is_contained(compiler.builtinFolders, folder);
    llvm::append_values(words, "-isystem", builtin ? installation::clangHeaders() : folder);
  }
  for (const Path &folder : compiler.builtinFolders)
    llvm::append_values(words, "-idirafter", folder);
  return {unit.source, unit.directory, words};
}

} // namespace looplift::driver
