#include "driver/compiler/Compiler.h"

#include "driver/cache/Cache.h"
#include "driver/cache/Memo.h"
#include "driver/compiler/Flags.h"
#include "driver/system/Installation.h"
#include "driver/system/Messages.h"
#include "ir/Paths.h"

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
  const long year = compiler.number(isC ? "__STDC_VERSION__" : "__cplusplus") / 100;
  // A draft carries a date between those of two standards.
  const std::vector<long> standards =
      isC ? std::vector{1989L, 1999L, 2011L, 2017L, 2023L}
          : std::vector{1998L, 2011L, 2014L, 2017L, 2020L, 2023L, 2026L};
  const long name = *std::lower_bound(standards.begin(), standards.end() - 1, year) % 100;
  return fmt::format("-std=gnu{}{}", isC ? "" : "++", name);
}

bool clangTakes(const Words &flag, Language language) {
  Words words{installation::clang(), "-fsyntax-only", "-w", "-x", nameOf(language), "/dev/null"};
  llvm::append_range(words, flag);
  return cache::findOrMake(Fields().addAll("takes", words),
                           [&] { return std::to_string(capture({words}).status); }) == "0";
}

/// The flags for the dialect and the processor that Clang takes too. In place of a processor that
/// it does not know, it gets the instruction sets that headers ask about.
Words targetFlags(const Unit &unit, const Compiler &compiler) {
  Words words;
  for (const Argument &argument : classify(unit.flags)) {
    if (argument.role != Role::Target)
      continue;
    if (clangTakes(argument.words, unit.language))
      llvm::append_range(words, argument.words);
    else if (argument.words.front().starts_with("-march="))
      for (const llvm::StringRef set : {"sse3", "ssse3", "sse4.1", "sse4.2", "avx", "avx2", "fma",
                                        "f16c", "avx512f", "avx512dq", "avx512bw", "avx512vl"})
        if (compiler.macros.contains(
                fmt::format("__{}__", llvm::join(llvm::split(set.upper(), '.'), "_"))))
          words.push_back("-m" + set.str());
  }
  return words;
}

Words disguiseAs(const Compiler &compiler, Language language) {
  Words words;
  for (const char *name : {"__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__", "__GNUG__",
                           "__GXX_ABI_VERSION", "__VERSION__", "__llvm__", "__clang__",
                           "__clang_major__", "__clang_minor__", "__clang_patchlevel__"}) {
    words.push_back(fmt::format("-U{}", name));
    if (const auto macro = compiler.macros.find(name); macro != compiler.macros.end())
      words.push_back(fmt::format("-D{}={}", name, macro->second));
  }
  if (compiler.isClang())
    return words;
  // What the C library then takes for granted.
  words.emplace_back("-D__malloc__(...)=__malloc__");
  if (language == Language::C)
    llvm::append_values(words, "-D_Float32=float", "-D_Float64=double", "-D_Float32x=double",
                        "-D_Float64x=long double", "-D_Float128=__float128");
  return words;
}

frontend::CompilerFamily familyOf(const Compiler &compiler) {
  using enum frontend::CompilerFamily;
  if (compiler.isClang())
    return Clang;
  return compiler.number("__GNUC__") == 0 || compiler.macros.contains("__EDG__") ? Other : Gcc;
}

} // namespace

long Compiler::number(const std::string &macro) const {
  const auto found = macros.find(macro);
  return found == macros.end() ? 0 : std::strtol(found->second.c_str(), nullptr, 10);
}

bool Compiler::hasFusedMultiplyAdd() const {
  return llvm::any_of(std::array{"__FP_FAST_FMA", "__FMA__", "__FMA4__", "__ARM_FEATURE_FMA"},
                      [&](const char *name) { return macros.contains(name); });
}

bool Compiler::needsFatObjects() const {
  constexpr int firstWithTheFlag = 18;
  return number("__clang_major__") >= firstWithTheFlag;
}

bool Compiler::owns(const Path &header) const {
  return llvm::any_of(folders, [&](const Path &folder) {
    return ir::isInside(header, folder) && !llvm::is_contained(addedFolders, folder);
  });
}

Fields identityOf(const Words &words) {
  Fields identity;
  for (const std::string &word : words)
    identity.add("program", stampOf(findProgram(word).value_or(word)));
  for (const char *name :
       {"CPATH", "CPLUS_INCLUDE_PATH", "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"})
    identity.add(name, llvm::sys::Process::GetEnv(name).value_or(""));
  // For -march=native in a home folder that several machines share.
  return identity.add("processor", llvm::sys::getHostCPUName());
}

const Compiler &compilerOf(const Unit &unit) {
  Unit bare = unit;
  bare.flags = wordsOf(classify(unit.flags), {Role::Target, Role::Toolchain, Role::OpenMP});
  Unit plain = bare;
  for (std::string &setting : plain.environment)
    if (const std::string name = setting.substr(0, setting.find('='));
        llvm::is_contained(includeVariables, name))
      setting = name;
  Fields key = identityOf(unit.compiler);
  key.add("probe", nameOf(unit.language)).addAll("flag", bare.flags);
  key.addAll("environment", unit.environment);
  // A variable's folders may be relative, and are left out if they do not exist.
  if (plain.environment != bare.environment)
    key.add("directory", unit.directory.string());

  static Memo<Compiler> known;
  return known.findOrMake(key.text(), [&] {
    Compiler compiler =
        understand(Fields::parse(cache::findOrMake(key, [&] { return ask(bare); })));
    if (plain.environment != bare.environment) {
      const std::vector<Path> &own = compilerOf(plain).folders;
      llvm::copy_if(compiler.folders, std::back_inserter(compiler.addedFolders),
                    [&](const Path &folder) { return !llvm::is_contained(own, folder); });
    }
    return compiler;
  });
}

frontend::Source sourceForClang(const Unit &unit, bool disguised) {
  const Compiler &compiler = compilerOf(unit);
  Words words{"-x", nameOf(unit.language), defaultStandard(compiler, unit.language)};
  if (disguised)
    llvm::append_range(words, disguiseAs(compiler, unit.language));
  llvm::append_range(words, wordsOf(classify(unit.flags), {Role::Parsing}));
  llvm::append_range(words, targetFlags(unit, compiler));
  // gcc takes most of OpenMP 5, but announces 4.5.
  if (const long version = compiler.number("_OPENMP"))
    llvm::append_values(words, "-fopenmp", "-fopenmp-version=51", "-U_OPENMP",
                        fmt::format("-D_OPENMP={}", version));
  // The last two keep the C library from replacing its functions with inline wrappers.
  llvm::append_values(words, "-Wno-everything", "-nostdinc", "-fno-inline", "-U_FORTIFY_SOURCE");
  llvm::append_values(words, "-isystem", installation::shims());
  for (const Path &folder : compiler.folders) {
    const bool builtin = llvm::is_contained(compiler.builtinFolders, folder);
    llvm::append_values(words, "-isystem", builtin ? installation::clangHeaders() : folder);
  }
  for (const Path &folder : compiler.builtinFolders)
    llvm::append_values(words, "-idirafter", folder);
  return {unit.source, unit.directory, words, familyOf(compiler), unit.flags};
}

} // namespace looplift::driver
