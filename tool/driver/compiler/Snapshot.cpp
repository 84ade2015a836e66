#include "driver/compiler/Snapshot.h"

#include "driver/cache/Memo.h"
#include "driver/compiler/Compiler.h"
#include "driver/compiler/Flags.h"
#include "driver/system/Messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <chrono>

namespace looplift::driver {
namespace {

/// The prerequisites of the first rule, with make's escapes undone.
Words prerequisitesOf(llvm::StringRef rule) {
  Words words{""};
  rule = rule.split(": ").second;
  while (!rule.empty() && !rule.starts_with("\n")) {
    if (rule.consume_front("\\\n") || rule.consume_front(" ")) {
      words.emplace_back();
      continue;
    }
    if (llvm::is_contained({"\\ ", "\\\t", "\\#", "\\:", "$$"}, rule.take_front(2)))
      rule = rule.drop_front();
    words.back() += rule.front();
    rule = rule.drop_front();
  }
  std::erase(words, "");
  return words;
}

/// Most sources of a program read the same hundreds of headers. Empty if it cannot be read.
const std::string &digestOfSystemFile(const Path &path) {
  static Memo<std::string> byStamp;
  return byStamp.findOrMake(stampOf(path), [&] {
    const auto text = tryReadFile(path);
    return text ? digestOf(*text) : std::string();
  });
}

/// Whether the text takes in the clock, or a file that the compiler does not list.
bool readsUnlisted(llvm::StringRef text) {
  return llvm::any_of(std::array{"__DATE__", "__TIME__", "__TIMESTAMP__", ".incbin"},
                      [&](const char *name) { return text.contains(name); });
}

/// From the rule that the compiler wrote for make: "heat.o: heat.c grid.h".
Snapshot fromRule(const Unit &unit, std::string_view rule) {
  Snapshot snapshot{unit};
  const Compiler &compiler = compilerOf(unit);
  bool isUnique = llvm::any_of(unit.flags, readsUnlisted);
  for (const std::string &file : prerequisitesOf(rule)) {
    if (!snapshot.files.empty() && compiler.owns(file)) {
      snapshot.systemFiles[file] = digestOfSystemFile(unit.directory / file);
      continue;
    }
    const std::string text = readFile(unit.directory / file);
    snapshot.files[file] = digestOf(text);
    isUnique |= readsUnlisted(text);
  }
  if (snapshot.files.empty())
    throw Failure("the compiler did not list the files that '{}' reads", unit.source);
  if (isUnique)
    snapshot.occasion = std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
  return snapshot;
}

/// Only a pass of its own lists every header: -MMD leaves out the system's, and -MD those that a
/// precompiled one stands for.
Command listHeaders(const Unit &unit, const Path &file = {}) {
  return unit.command({"-w", "-M", "-MT", "object"}, file);
}

/// gcc takes a precompiled header as it is, whatever has become of its text.
void requireFreshPrecompiledHeaders(const Snapshot &snapshot) {
  const Unit &unit = snapshot.unit;
  std::vector<Path> folders;
  for (const Argument &argument : classify(unit.flags))
    if (llvm::is_contained({"-I", "-iquote", "-isystem"}, argument.name))
      folders.emplace_back(argument.value);
  folders.emplace_back();
  for (const Path header : llvm::make_first_range(snapshot.files)) {
    folders.back() = header.parent_path();
    for (const Path &folder : folders) {
      const Path precompiled = folder / header.filename().concat(".gch");
      std::error_code absent;
      const auto made = last_write_time(unit.directory / precompiled, absent);
      if (absent)
        continue;
      for (const std::string &file : prerequisitesOf(capture(listHeaders(unit, header)).output))
        if (last_write_time(unit.directory / file) > made)
          throw Failure("'{}' is older than '{}'", precompiled.string(), file);
    }
  }
}

void addFiles(Fields &fields, std::string_view name,
              const std::map<std::string, std::string> &files) {
  for (const auto &[file, digest] : files)
    fields.add(name, fmt::format("{} {}", digest, file));
}

std::map<std::string, std::string> filesIn(const Fields &fields, std::string_view name) {
  std::map<std::string, std::string> files;
  for (const std::string &entry : fields.all(name)) {
    const auto [digest, file] = llvm::StringRef(entry).split(' ');
    files.emplace(file, digest);
  }
  return files;
}

} // namespace

std::vector<Snapshot> Snapshot::take(const std::vector<Unit> &units) {
  std::vector<Command> commands;
  commands.reserve(units.size());
  for (const Unit &unit : units)
    commands.push_back(listHeaders(unit));
  std::vector<Snapshot> snapshots;
  for (const auto &[unit, outcome] : llvm::zip(units, captureAll(commands))) {
    if (outcome.status != 0)
      throw Failure("cannot preprocess '{}':\n{}", unit.source,
                    llvm::StringRef(outcome.errors).trim().str());
    snapshots.push_back(fromRule(unit, outcome.output));
    requireFreshPrecompiledHeaders(snapshots.back());
  }
  return snapshots;
}

std::optional<std::string> Snapshot::changedFile() const {
  for (const auto &[file, digest] : files) {
    const auto text = tryReadFile(unit.directory / file);
    if (!text || digestOf(*text) != digest)
      return file;
  }
  for (const auto &[file, digest] : systemFiles)
    if (digestOfSystemFile(unit.directory / file) != digest)
      return file;
  return std::nullopt;
}

void Snapshot::requireCurrent() const {
  if (const auto file = changedFile())
    throw Failure("'{}' changed during the build", *file);
}

Fields Snapshot::fields() const {
  Fields fields = unit.fields();
  addFiles(fields, "file", files);
  addFiles(fields, "system-file", systemFiles);
  return fields;
}

Snapshot Snapshot::from(const Fields &fields) {
  return {Unit::from(fields), filesIn(fields, "file"), filesIn(fields, "system-file")};
}

std::string Snapshot::digest() const {
  return digestOf(fields().add("occasion", occasion).text() + identityOf(unit.compiler).text());
}

} // namespace looplift::driver
