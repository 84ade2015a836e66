#include "driver/link/Imports.h"

#include "driver/system/Archive.h"
#include "ir/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ELFObjectFile.h>

namespace looplift::driver {
namespace {

namespace object = llvm::object;
using llvm::StringRef;
using Symbols = std::set<std::string>;

void addSymbol(const object::SymbolRef &symbol, Symbols &symbols) {
  if (const auto name = expectedToOptional(symbol.getName()); name && !name->empty())
    symbols.insert(name->str());
}

void addImports(const object::Binary &binary, Symbols &symbols) {
  const auto *file = llvm::dyn_cast<object::ELFObjectFileBase>(&binary);
  if (file == nullptr)
    return;
  const bool shared = !file->isRelocatableObject();
  for (const object::SymbolRef &symbol :
       shared ? file->getDynamicSymbolIterators() : file->symbols())
    if ((expectedToOptional(symbol.getFlags()).value_or(0) &
         (object::SymbolRef::SF_Undefined | object::SymbolRef::SF_Common |
          (shared ? object::SymbolRef::SF_None : object::SymbolRef::SF_Weak))) != 0)
      addSymbol(symbol, symbols);
  if (!shared)
    return;
  // The program's definition also replaces one that a library has and reaches by a relocation.
  for (const object::SectionRef &section : file->sections())
    for (const object::RelocationRef &relocation : section.relocations())
      if (const object::symbol_iterator symbol = relocation.getSymbol();
          symbol != file->symbol_end())
        addSymbol(*symbol, symbols);
}

/// `input` is a file, or "ARCHIVE(MEMBER)".
void addImports(const std::string &input, Symbols &symbols) {
  const std::string path = ir::fileHolding(input);
  const auto binary = expectedToOptional(object::createBinary(path));
  if (!binary)
    return;
  const auto *archive = llvm::dyn_cast<object::Archive>(binary->getBinary());
  if (archive == nullptr) {
    addImports(*binary->getBinary(), symbols);
    return;
  }
  llvm::Error error = llvm::Error::success();
  for (const object::Archive::Child &child : archive->children(error)) {
    const std::string name = expectedToOptional(child.getName()).value_or("").str();
    if (input == path || input.ends_with("(" + name + ")"))
      if (const auto member = expectedToOptional(child.getAsBinary()))
        addImports(**member, symbols);
  }
  consumeError(std::move(error));
}

bool isSharedLibrary(const Path &path) {
  llvm::file_magic kind;
  return !llvm::identify_magic(path.string(), kind) && kind == llvm::file_magic::elf_shared_object;
}

/// Links the libraries alone, since a wrapper such as mpicc, a linker script and a library itself
/// may all name more of them. Of the archives, only the system's count.
std::set<Path> librariesOf(const Invocation &invocation) {
  TemporaryFolder scratch;
  const Path trial = scratch.fresh("trial");
  Words words{"-Wl,--trace,--no-as-needed"};
  for (const Argument &argument : invocation.arguments)
    if (argument.role == Role::Input
            ? isSharedLibrary(argument.value) || isSystemLibrary(argument.value)
            : llvm::is_contained({Role::Parsing, Role::Toolchain, Role::OpenMP, Role::Linking,
                                  Role::Library, Role::LibraryFolder},
                                 argument.role))
      llvm::append_range(words, argument.words);
  llvm::append_values(words, "-shared", "-o", trial);
  std::string listed = capture(invocation.with(words, scratch)).output;
  listed += capture({{"ldd", trial}}).output;

  std::set<Path> libraries;
  for (StringRef line : llvm::split(listed, '\n')) {
    line.consume_front("trace: ");
    if (line.contains(" => "))
      line = line.split(" => ").second.rsplit(" (").first;
    std::error_code absent;
    const Path path = std::filesystem::canonical(line.str(), absent);
    if (!absent && (isSharedLibrary(path) || (path.extension() == ".a" && isSystemLibrary(path))))
      libraries.insert(path);
  }
  return libraries;
}

} // namespace

bool exportsSymbols(const Invocation &invocation) {
  const auto exports = [](StringRef option) {
    const StringRef name = option.ltrim('-');
    return option.starts_with("-") &&
           (llvm::is_contained({"E", "shared", "Bshareable"}, name) ||
            name.starts_with("export-dynamic") || name.starts_with("dynamic-list"));
  };
  return invocation.has(Role::Exporting) ||
         llvm::any_of(wordsOf(invocation.arguments, {Role::Linking}), [&](StringRef word) {
           return llvm::any_of(llvm::split(word, ','), exports);
         });
}

std::set<std::string> importedSymbols(const Invocation &invocation,
                                      const std::vector<ir::UnseenInput> &unseen) {
  Symbols symbols;
  for (const Path &library : librariesOf(invocation))
    addImports(library.string(), symbols);
  for (const ir::UnseenInput &input : unseen)
    addImports(input.file, symbols);
  return symbols;
}

bool isSystemLibrary(const Path &path) {
  const Path real = std::filesystem::weakly_canonical(path);
  return llvm::any_of(std::array{"/lib", "/lib64", "/usr/lib", "/usr/lib64"},
                      [&](const char *folder) { return ir::isInside(real, folder); });
}

} // namespace looplift::driver
