#include "driver/Snapshot.h"

#include "driver/Compiler.h"
#include "driver/Messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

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

} // namespace

Snapshot Snapshot::fromRule(const Unit &unit, std::string_view rule) {
  Snapshot snapshot{unit};
  const Compiler &compiler = compilerOf(unit);
  for (const std::string &file : prerequisitesOf(rule))
    if (snapshot.files.empty() || !compiler.owns(file))
      snapshot.files[file] = digestOf(readFile(unit.directory / file));
  if (snapshot.files.empty())
    throw Failure("the compiler did not list the files that '{}' reads", unit.source);
  return snapshot;
}

std::vector<Snapshot> Snapshot::take(const std::vector<Unit> &units) {
  std::vector<Command> commands;
  commands.reserve(units.size());
  for (const Unit &unit : units)
    commands.push_back(unit.command({"-w", "-M", "-MT", "object"}));
  std::vector<Snapshot> snapshots;
  for (const auto &[unit, outcome] : llvm::zip(units, captureAll(commands))) {
    if (outcome.status != 0)
      throw Failure("cannot preprocess '{}':\n{}", unit.source,
                    llvm::StringRef(outcome.errors).trim().str());
    snapshots.push_back(fromRule(unit, outcome.output));
  }
  return snapshots;
}

std::optional<std::string> Snapshot::changedFile() const {
  for (const auto &[file, digest] : files) {
    const auto text = tryReadFile(unit.directory / file);
    if (!text || digestOf(*text) != digest)
      return file;
  }
  return std::nullopt;
}

void Snapshot::requireCurrent() const {
  if (const auto file = changedFile())
    throw Failure("'{}' changed during the build", *file);
}

Fields Snapshot::fields() const {
  Fields fields = unit.fields();
  for (const auto &[file, digest] : files)
    fields.add("file", fmt::format("{} {}", digest, file));
  return fields;
}

Snapshot Snapshot::from(const Fields &fields) {
  Snapshot snapshot{Unit::from(fields)};
  for (const std::string &entry : fields.all("file")) {
    const auto [digest, file] = llvm::StringRef(entry).split(' ');
    snapshot.files.emplace(file, digest);
  }
  return snapshot;
}

std::string Snapshot::digest() const {
  return digestOf(fields().text() + identityOf(unit.compiler).text());
}

} // namespace looplift::driver
