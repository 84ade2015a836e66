#include "driver/commands/Sources.h"

#include "driver/compiler/Agreement.h"
#include "driver/compiler/Invocation.h"
#include "driver/compiler/Meaning.h"
#include "driver/link/Imports.h"
#include "driver/system/Messages.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/raw_ostream.h>

#include <set>

namespace looplift::driver {
namespace {

namespace fs = std::filesystem;

struct Entry {
  Path file; ///< Canonical.
  Command command;
};

Words splitAsShell(llvm::StringRef text) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

bool fromJSON(const llvm::json::Value &value, Entry &entry, llvm::json::Path path) {
  std::string directory;
  std::string file;
  std::string command;
  llvm::json::ObjectMapper object(value, path);
  if (!object || !object.map("directory", directory) || !object.map("file", file) ||
      !object.mapOptional("arguments", entry.command.words) ||
      !object.mapOptional("command", command))
    return false;
  if (entry.command.words.empty())
    entry.command.words = splitAsShell(command);
  if (entry.command.words.empty()) {
    path.report("expected a command");
    return false;
  }
  entry.command.directory = fs::absolute(directory);
  entry.file = fs::weakly_canonical(entry.command.directory / file);
  return true;
}

/// The first entry of each file.
std::vector<Entry> readDatabase(const Path &build) {
  const Path path = fs::is_directory(build) ? build / "compile_commands.json" : build;
  if (!fs::exists(path))
    throw Failure("there is no '{}'; CMake writes it under -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                  path.string());
  auto entries = llvm::json::parse<std::vector<Entry>>(readFile(path));
  if (!entries)
    throw Failure("cannot read '{}': {}", path.string(), toString(entries.takeError()));
  std::set<Path> seen;
  std::erase_if(*entries, [&](const Entry &entry) { return !seen.insert(entry.file).second; });
  return std::move(*entries);
}

Entry defaultEntry(const std::string &file) {
  const bool isCxx = languageOf(file, {}) == Language::Cxx;
  Words words = splitAsShell(llvm::sys::Process::GetEnv(isCxx ? "CXX" : "CC").value_or(""));
  if (words.empty())
    words = {isCxx ? "c++" : "cc"};
  words.push_back(file);
  return {fs::canonical(file), {words, fs::current_path()}};
}

std::vector<Entry> namedEntries(const Settings &settings) {
  std::vector<Entry> database;
  if (!settings.buildFolder.empty())
    database = readDatabase(settings.buildFolder);
  if (settings.operands.empty())
    return database;
  std::vector<Entry> entries;
  for (const std::string &file : settings.operands) {
    readFile(file);
    const auto found = std::ranges::find(database, fs::canonical(file), &Entry::file);
    if (found == database.end() && !settings.buildFolder.empty())
      throw Failure("the build in '{}' does not compile '{}'", settings.buildFolder, file);
    entries.push_back(found == database.end() ? defaultEntry(file) : *found);
  }
  return entries;
}

/// The flags after `--` go before the file, where `-x` takes effect.
std::optional<Unit> unitOf(const Entry &entry, const Words &flags) {
  Invocation invocation = Invocation::parse(entry.command.words, entry.command.directory);
  Words words = invocation.compiler;
  llvm::append_range(words, flags);
  const std::vector<Argument> added = Invocation::parse(words, entry.command.directory).arguments;
  const auto input = std::ranges::find(invocation.arguments, Role::Input, &Argument::role);
  invocation.arguments.insert(input, added.begin(), added.end());
  for (const auto &[index, unit] : invocation.units())
    if (fs::weakly_canonical(unit.directory / unit.source) == entry.file)
      return unit;
  return std::nullopt;
}

} // namespace

Named namedSources(const Settings &settings) {
  Named named;
  std::vector<Unit> units;
  for (const Entry &entry : namedEntries(settings)) {
    if (isFortran(entry.file))
      named.fortran.push_back(entry.file);
    else if (auto unit = unitOf(entry, settings.flags))
      units.push_back(std::move(*unit));
    else if (!settings.operands.empty())
      throw Failure("'{}' is not named as a C, C++ or Fortran source; '-- -x c++' says what it is",
                    entry.file.filename().string());
  }
  if (units.empty())
    throw Failure("no C or C++ source is named");
  try {
    named.sources = Snapshot::take(units);
  } catch (const Failure &failure) {
    if (!settings.flags.empty() || !settings.buildFolder.empty())
      throw;
    throw Failure(
        "{}\nlooplift: note: give the compiler's flags after '--', as in '-- -Iinclude', or "
        "take them from a build with 'looplift build --report=FILE make -B'",
        failure.what());
  }
  return named;
}

Translation translateNamed(const Settings &settings, const Named &named) {
  const Invocation link{named.sources.front().unit.compiler, fs::current_path(),
                        classify(settings.flags)};
  Request outside{.open = exportsSymbols(link), .importedSymbols = importedSymbols(link, {})};
  for (const Path &file : named.fortran)
    outside.unseen.push_back({fs::proximate(file), "it is Fortran"});
  showProgress("translating");
  const std::vector<Reading> readings = chooseReadings(named.sources);
  Translation translation = translateAgreed(settings, named.sources, readings, outside);
  showProgress({});
  for (const std::string &errors : translation.errors)
    llvm::errs() << errors;
  for (const auto &[source, errors] : llvm::zip(named.sources, translation.errors))
    if (!errors.empty())
      throw Failure("Clang cannot parse '{}'", source.unit.source);
  for (const std::string &warning : warningsOf(named.sources, readings, translation))
    printWarning(warning);
  return translation;
}

} // namespace looplift::driver
