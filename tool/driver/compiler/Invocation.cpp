#include "driver/compiler/Invocation.h"

#include "driver/system/Messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Program.h>

namespace looplift::driver {
namespace {

Words expandResponseFiles(llvm::ArrayRef<std::string> words, const Path &directory) {
  llvm::SmallVector<const char *> pointers;
  for (const std::string &word : words)
    pointers.push_back(word.c_str());
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext context(allocator, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = context.setCurrentDir(directory.c_str()).expandResponseFiles(pointers))
    throw Failure("{}", toString(std::move(error)));
  return {pointers.begin(), pointers.end()};
}

bool isLauncher(const Path &program) {
  return llvm::is_contained({"ccache", "sccache", "distcc", "icecc"}, program.filename().string());
}

} // namespace

Invocation Invocation::parse(const Words &words, const Path &directory) {
  const llvm::ArrayRef<std::string> all = words;
  const auto compiler = all.take_front(all.take_while(isLauncher).size() + 1);
  const auto rest = all.drop_front(compiler.size());
  const Words expanded = expandResponseFiles(rest, directory);
  return {compiler.vec(), directory, classify(expanded), !rest.equals(expanded)};
}

Action Invocation::action() const {
  // What comes from a pipe cannot be read a second time.
  const auto isStream = [&](const Argument &argument) {
    std::error_code ignored;
    return argument.role == Role::Input &&
           (argument.value == "-" || argument.value.starts_with("/dev/") ||
            !is_regular_file(directory / argument.value, ignored));
  };
  if (has(Role::NoCode) || !has(Role::Input) || llvm::any_of(arguments, isStream))
    return Action::Other;
  return has(Role::CompileOnly) ? Action::Compile : Action::Link;
}

bool Invocation::has(Role role) const { return !wordsOf(arguments, {role}).empty(); }

bool isFortran(const Path &file) {
  return llvm::is_contained({".f", ".for", ".f77", ".f90", ".f95", ".f03", ".f08"},
                            llvm::StringRef(file.extension().native()).lower());
}

std::string Invocation::valueOf(Role role) const {
  for (const Argument &argument : llvm::reverse(arguments))
    if (argument.role == role)
      return argument.value;
  return {};
}

std::string Invocation::languageAt(std::size_t index) const {
  for (const Argument &argument : llvm::reverse(llvm::ArrayRef(arguments).take_front(index)))
    if (argument.role == Role::Language)
      return argument.value == "none" ? "" : argument.value;
  return {};
}

Words Invocation::compileFlags() const {
  return wordsOf(arguments, {Role::Other, Role::Parsing, Role::Target, Role::Toolchain,
                             Role::OpenMP, Role::Warning, Role::Unhonoured, Role::Foreign});
}

std::map<std::size_t, Unit> Invocation::units() const {
  std::map<std::size_t, Unit> units;
  for (const auto &[index, argument] : llvm::enumerate(arguments))
    if (argument.role == Role::Input)
      if (const auto language = languageOf(argument.value, compiler, languageAt(index)))
        units[index] = {compiler, directory, argument.value, *language, compileFlags()};
  return units;
}

Command Invocation::with(const Words &words, TemporaryFolder &scratch) const {
  Command command{compiler, directory};
  if (!usedResponseFile) {
    llvm::append_range(command.words, words);
    return command;
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const std::string &word : words) {
    llvm::sys::printArg(out, word, /*Quote=*/true);
    out << '\n';
  }
  const Path file = scratch.fresh("arguments");
  writeFile(file, text);
  command.words.push_back("@" + file.string());
  return command;
}

} // namespace looplift::driver
