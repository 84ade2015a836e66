#include "driver/Meaning.h"

#include "driver/Compiler.h"

#include <llvm/ADT/STLExtras.h>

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

} // namespace

bool needsContractionOff(const Settings &settings, const Unit &unit) {
  return arithmeticOf(settings, {unit}) != plan::Arithmetic::Fast &&
         lastOf(unit.flags, {"-ffp-contract="}) != "-ffp-contract=off" &&
         compilerOf(unit).hasFusedMultiplyAdd();
}

std::optional<std::string> unhonouredFlag(const Unit &unit) {
  const Words flags = wordsOf(classify(unit.flags), {Role::Unhonoured, Role::Foreign});
  return flags.empty() ? std::nullopt : std::optional(flags.front());
}

plan::Arithmetic arithmeticOf(const Settings &settings, const std::vector<Unit> &units) {
  const bool fast = !units.empty() && llvm::all_of(units, isFast);
  return settings.arithmetic.value_or(fast ? plan::Arithmetic::Fast : plan::Arithmetic::Default);
}

Request requestFor(const Settings &settings, const std::vector<Unit> &units) {
  Request request{
      .options = settings.options, .effectsFiles = settings.effectsFiles, .dump = settings.dump};
  request.options.arithmetic = arithmeticOf(settings, units);
  request.options.strictAliasing = llvm::all_of(units, keepsStrictAliasing);
  for (const Unit &unit : units)
    request.sources.push_back(sourceForClang(unit));
  return request;
}

} // namespace looplift::driver
