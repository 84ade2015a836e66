#include "driver/compiler/Record.h"

#include "driver/system/Messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ObjectFile.h>

namespace looplift::driver {
namespace {

using llvm::object::ObjectFile;

constexpr std::string_view sectionName = ".looplift";
constexpr std::string_view formatVersion = "1";

std::unique_ptr<ObjectFile> open(std::string_view bytes) {
  auto object = ObjectFile::createELFObjectFile(llvm::MemoryBufferRef(bytes, "object"));
  if (object)
    return std::move(*object);
  consumeError(object.takeError());
  return nullptr;
}

/// Stands for the object's code and global symbols, which `ld -r` and objcopy can change.
std::string fingerprintOf(const ObjectFile &object) {
  Words parts;
  for (const auto &section : object.sections())
    if ((section.isBerkeleyText() || section.isBerkeleyData()) && section.getSize() != 0)
      parts.push_back(digestOf(expectedToOptional(section.getContents()).value_or("")));
  using Symbol = llvm::object::SymbolRef;
  for (const Symbol &symbol : object.symbols())
    if (const unsigned flags = expectedToOptional(symbol.getFlags()).value_or(0);
        (flags & Symbol::SF_Global) != 0)
      parts.push_back(fmt::format("{} {}", expectedToOptional(symbol.getName()).value_or("").str(),
                                  flags & (Symbol::SF_Weak | Symbol::SF_Undefined)));
  llvm::sort(parts);
  return digestOf(llvm::join(parts, "\n"));
}

std::string_view recordOf(const ObjectFile &object) {
  for (const auto &section : object.sections())
    if (expectedToOptional(section.getName()) == llvm::StringRef(sectionName))
      return expectedToOptional(section.getContents()).value_or("");
  return {};
}

std::variant<Snapshot, Unusable> understand(const Fields &record, const ObjectFile &object) {
  if (record.all("looplift-record").size() > 1)
    return Unusable{"it was merged from several objects"};
  if (record.one("looplift-record") != formatVersion)
    return Unusable{"another version of looplift compiled it"};
  if (record.one("object") != fingerprintOf(object))
    return Unusable{"it was changed after it was compiled"};
  Snapshot snapshot = Snapshot::from(record);
  snapshot.occasion = record.one("object");
  if (const auto file = snapshot.changedFile())
    return Unusable{fmt::format("'{}' has changed since it was compiled", *file)};
  return snapshot;
}

} // namespace

void attachRecord(const Path &object, const Snapshot &snapshot) {
  const std::string bytes = readFile(object);
  const auto opened = open(bytes);
  if (!opened)
    throw Failure("it is no ELF object; with Clang's -flto, add -ffat-lto-objects");
  TemporaryFolder scratch;
  const Path record = scratch.fresh("record");
  const Path result = scratch.fresh("object.o");
  writeFile(
      record,
      Fields().add("looplift-record", formatVersion).add("object", fingerprintOf(*opened)).text() +
          snapshot.fields().text());
  const Outcome outcome =
      capture({{"objcopy", "--add-section", fmt::format("{}={}", sectionName, record.string()),
                "--set-section-flags", fmt::format("{}=exclude,readonly,contents", sectionName),
                absolute(object), result}});
  if (outcome.status != 0)
    throw Failure("{}", firstError(outcome.errors));
  writeFile(object, readFile(result));
}

std::variant<Snapshot, Unusable> readRecord(std::string_view object) {
  const auto opened = open(object);
  const std::string_view record = opened ? recordOf(*opened) : "";
  if (record.empty())
    return Unusable{"'looplift build' did not compile it from C or C++", true};
  try {
    return understand(Fields::parse(record), *opened);
  } catch (const Failure &) {
    return Unusable{"its record is damaged"};
  }
}

} // namespace looplift::driver
