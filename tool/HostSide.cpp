#include "HostSide.h"

#include "codegen/edits/HostFiles.h"
#include "frontend/host/Scan.h"
#include "guards/Relays.h"
#include "guards/Uncalled.h"
#include "ir/Paths.h"

#include <fmt/format.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/SymbolicFile.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace looplift {
namespace {

namespace object = llvm::object;

void addDefinitions(const object::Binary &binary, std::set<std::string> &symbols) {
  if (const auto *archive = llvm::dyn_cast<object::Archive>(&binary)) {
    for (const object::Archive::Symbol &symbol : archive->symbols())
      symbols.insert(symbol.getName().str());
  } else if (const auto *file = llvm::dyn_cast<object::SymbolicFile>(&binary)) {
    for (const object::BasicSymbolRef &symbol : file->symbols()) {
      const auto flags = llvm::expectedToOptional(symbol.getFlags());
      std::string name;
      llvm::raw_string_ostream stream(name);
      if (flags && (*flags & object::BasicSymbolRef::SF_Global) != 0 &&
          (*flags & object::BasicSymbolRef::SF_Undefined) == 0 &&
          !llvm::errorToBool(symbol.printName(stream)))
        symbols.insert(name);
    }
  }
}

/// An archive's member stands for the whole archive here.
void noteUnseen(const std::string &input, guards::GuardOptions &options) {
  options.unseenObjects = true;
  const std::string file = ir::fileHolding(input);
  const auto binary = llvm::expectedToOptional(object::createBinary(file));
  options.isReachedByName |= !binary;
  if (binary)
    addDefinitions(*binary->getBinary(), options.unseenSymbols);
  else if (!llvm::sys::path::extension(file).starts_with_insensitive(".f"))
    options.unknownSymbols = true;
}

guards::GuardOptions optionsOf(const Request &request, const Translation &translation,
                               const ir::HostProgram &program) {
  guards::GuardOptions options{.open = request.open,
                               .strictAliasing = request.options.strictAliasing,
                               .isReachedByName = false,
                               .isLinked = request.isLinked,
                               .everywhere = request.options.guardsEverywhere()};

  for (const ir::UnseenInput &input : request.unseen)
    noteUnseen(input.file, options);
  for (const auto &[source, error] : llvm::zip(request.sources, translation.errors))
    if (!error.empty())
      noteUnseen(source.path, options);
  options.open |= !options.unseenObjects &&
                  llvm::none_of(program.functions, [](const ir::HostFunction &function) {
                    return function.isUsers && function.name == "main";
                  });
  const auto isImported = [&](const auto &named) {
    return named.isUsers && named.symbol != "main" &&
           request.importedSymbols.contains(named.symbol);
  };
  const bool hasImports =
      llvm::any_of(program.variables, isImported) ||
      llvm::any_of(program.functions, [&](const ir::HostFunction &function) {
        return !function.isWeak && !function.hooksLibrary && isImported(function);
      });
  options.unseenObjects |= hasImports;
  options.isReachedByName |= options.open || hasImports ||
                             llvm::any_of(program.functions,
                                          [&](const ir::HostFunction &function) {
                                            return function.isUsers && function.name != "main" &&
                                                   options.unseenSymbols.contains(function.symbol);
                                          }) ||
                             llvm::any_of(program.functions, isImported);
  // An object may hold only the variant of a constructor or destructor that serves a base class.
  const llvm::Regex baseVariant("([CD])2([EI])");
  for (const std::string &symbol : std::set(options.unseenSymbols))
    options.unseenSymbols.insert(baseVariant.sub(R"(\g<1>1\2)", symbol));
  return options;
}

} // namespace

std::optional<ir::Refusal> translateHost(const Request &request, frontend::Program &program,
                                         guards::SiteTexts &sites, Translation &translation) {
  llvm::Expected<guards::Effects> effects = guards::Effects::load(request.effectsFiles);
  if (!effects)
    throw std::runtime_error(llvm::toString(effects.takeError()));
  translation.hostSources.assign(request.sources.size(), {});
  if (request.dump != "host" && !sites.anyLaunches() && !request.options.guardsEverywhere())
    return std::nullopt;

  ir::HostProgram host = frontend::scanHost(program, sites.operands());
  if (request.dump == "host")
    fmt::print("{}", ir::print(host));
  const guards::GuardOptions options = optionsOf(request, translation, host);
  if (!options.open && !options.unseenObjects) {
    const std::set<ir::Location> uncalled = guards::findUncalled(host);
    for (ir::Verdict &nest : translation.findings.nests)
      nest.isReached = !uncalled.contains(nest.where);
  }
  guards::relayCalls(sites.calls, host, options);
  guards::Guards guards = guards::planGuards(host, sites, *effects, options);
  if (request.dump == "guards")
    fmt::print("{}", guards::print(guards, host));

  codegen::HostFiles edited = codegen::emitHost(host, sites, guards);
  for (auto &[path, text] : edited.files)
    translation.files.push_back({path, std::move(text)});
  translation.hostSources = std::move(edited.sources);
  translation.replacesDelete = host.replacesDelete;
  translation.findings.copies = std::move(guards.copies);
  return guards.failure;
}

} // namespace looplift
