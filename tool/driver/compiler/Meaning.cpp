#include "driver/compiler/Meaning.h"

#include "driver/compiler/Compiler.h"
#include "driver/system/Messages.h"

#include <llvm/ADT/STLExtras.h>

#include <cstdlib>

namespace looplift::driver {
namespace {

bool isFast(const Unit &unit) {
  const std::string said = lastOf(unit.flags, {"-ffast-math", "-fno-fast-math"});
  return said.empty() ? lastOf(unit.flags, {"-O"}) == "-Ofast" : said == "-ffast-math";
}

bool keepsStrictAliasing(const Unit &unit) {
  return lastOf(unit.flags, {"-fstrict-aliasing", "-fno-strict-aliasing"}) !=
         "-fno-strict-aliasing";
}

/// "-fno-trapv" for "-ftrapv", and the other way round.
std::string oppositeOf(const std::string &flag) {
  const std::size_t kind = std::min<std::size_t>(2, flag.size());
  const std::string name = flag.substr(kind);
  return flag.substr(0, kind) + (name.starts_with("no-") ? name.substr(3) : "no-" + name);
}

} // namespace

bool needsContractionOff(const Settings &settings, const Unit &unit) {
  return arithmeticOf(settings, {Snapshot{unit}}) != ir::Arithmetic::Fast &&
         lastOf(unit.flags, {"-ffp-contract="}) != "-ffp-contract=off" &&
         compilerOf(unit).hasFusedMultiplyAdd();
}

std::optional<std::string> unhonouredFlag(const Unit &unit) {
  for (const std::string &flag : wordsOf(classify(unit.flags), {Role::Unhonoured, Role::Foreign}))
    if (const std::string opposite = oppositeOf(flag);
        lastOf(unit.flags, {flag, opposite}) != opposite)
      return flag;
  return std::nullopt;
}

ir::Arithmetic arithmeticOf(const Settings &settings, const std::vector<Snapshot> &sources) {
  const bool fast =
      llvm::all_of(sources, [](const Snapshot &source) { return isFast(source.unit); });
  return settings.arithmetic.value_or(fast ? ir::Arithmetic::Fast : ir::Arithmetic::Default);
}

Translation translateAgreed(const Settings &settings, const std::vector<Snapshot> &sources,
                            const std::vector<Reading> &readings, Request request) {
  request.options = settings.options;
  request.effectsFiles = settings.effectsFiles;
  request.dump = settings.dump;
  request.options.arithmetic = arithmeticOf(settings, sources);
  std::vector<std::size_t> agreed;
  for (const auto &[index, source, reading] : llvm::enumerate(sources, readings)) {
    if (!reading.obstacle.empty()) {
      request.unseen.push_back({source.unit.source, reading.obstacle});
      continue;
    }
    agreed.push_back(index);
    request.sources.push_back(sourceForClang(source.unit, reading.disguised));
    request.sources.back().fastArithmetic = request.options.arithmetic == ir::Arithmetic::Fast;
    request.options.strictAliasing &= keepsStrictAliasing(source.unit);
  }
  // Each source's arguments name its folders, which Clang would put behind those of this process.
  for (const char *name : includeVariables)
    unsetenv(name);
  Translation translation = translate(request);
  for (Words *list : {&translation.errors, &translation.hostSources}) {
    Words spread(sources.size());
    for (const auto &[index, entry] : llvm::zip(agreed, *list))
      spread[index] = entry;
    *list = std::move(spread);
  }
  return translation;
}

Words warningsOf(const std::vector<Snapshot> &sources, const std::vector<Reading> &readings,
                 const Translation &translation) {
  Words warnings;
  for (const auto &[source, reading, errors] : llvm::zip(sources, readings, translation.errors)) {
    const std::string why =
        errors.empty() ? reading.obstacle : "Clang cannot parse it: " + firstError(errors);
    if (!why.empty())
      warnings.push_back(untranslated(source.unit.source, why));
  }
  return warnings;
}

} // namespace looplift::driver
