#include "driver/commands/Commands.h"
#include "driver/compiler/Compile.h"
#include "driver/compiler/Compiler.h"
#include "driver/compiler/Meaning.h"
#include "driver/compiler/StandIns.h"
#include "driver/link/Link.h"
#include "driver/system/Messages.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::driver {
namespace {

/// The flags without which the host could not agree with the kernels, or an object hold a record.
Words flagsToAdd(const Settings &settings, const Invocation &invocation) {
  const std::map<std::size_t, Unit> units = invocation.units();
  if (units.empty() || invocation.action() == Action::Other)
    return {};
  const Unit &unit = units.begin()->second;
  Words flags;
  if (needsContractionOff(settings, unit)) {
    printNote("adding -ffp-contract=off, so that the host and the device round alike; --fp=fast "
              "allows fused multiply-add");
    flags.emplace_back("-ffp-contract=off");
  }
  if (lastOf(unit.flags, {"-flto", "-fno-lto"}).starts_with("-flto") &&
      compilerOf(unit).needsFatObjects())
    flags.emplace_back("-ffat-lto-objects");
  return flags;
}

/// Empty if the compiler must be left to answer for itself.
std::optional<Invocation> understand(const Settings &settings, Words &words) {
  try {
    const Path directory = std::filesystem::current_path();
    llvm::append_range(words, flagsToAdd(settings, Invocation::parse(words, directory)));
    return Invocation::parse(words, directory);
  } catch (const std::exception &) {
    return std::nullopt;
  }
}

} // namespace

int buildCommand(const Settings &settings) {
  if (settings.operands.empty())
    throw Failure("no compiler is named, as in 'looplift build gcc -O2 heat.c'");
  if (runsCompilers(settings.operands.front()))
    return runWithStandIns(settings);
  for (const std::string &file : settings.effectsFiles)
    readFile(file);
  Command command{settings.operands};
  const std::optional<Invocation> invocation = understand(settings, command.words);
  if (invocation && invocation->action() == Action::Compile)
    return compileAndRecord(*invocation, command);
  if (invocation && invocation->action() == Action::Link)
    return translateAndLink(settings, *invocation, command);
  return run(command);
}

} // namespace looplift::driver
