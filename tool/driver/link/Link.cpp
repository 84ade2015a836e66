#include "driver/link/Link.h"

#include "driver/cache/Cache.h"
#include "driver/compiler/Compiler.h"
#include "driver/link/Objects.h"
#include "driver/link/Summary.h"
#include "driver/system/Archive.h"
#include "driver/system/Messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace looplift::driver {
namespace {

/// One flag or one header can keep every source of a large program from being translated.
void abridge(Words &warnings) {
  constexpr std::size_t shown = 3;
  if (warnings.size() <= shown + 1)
    return;
  const std::size_t more = warnings.size() - shown;
  warnings.resize(shown);
  warnings.push_back(fmt::format("{} more files are not translated; --report lists them", more));
}

class Linker {
public:
  Linker(const Settings &settings, const Invocation &invocation)
      : settings(settings), invocation(invocation) {}

  /// To be printed if the program links. If it does not, the compiler's own errors say more.
  Words warnings;
  std::optional<std::string> report;
  std::optional<NestCount> nests;

  /// False if nothing was translated.
  bool link() {
    inputs = gatherInputs(invocation);
    for (const ir::UnseenInput &input : inputs.surprises)
      warnings.push_back(untranslated(input.file, input.why));
    // The report needs no back end. Without one, a lack is best found before the work.
    std::optional<BackEnd> backEnd;
    if (settings.reportFile.empty()) {
      if (inputs.parts.empty())
        return false;
      backEnd = chooseBackEnd();
    }
    const Lifted lifted = lift(settings, inputs);
    if (!inputs.parts.empty())
      nests = lifted.nests;
    llvm::append_range(warnings, lifted.warnings);
    abridge(warnings);
    if (!settings.reportFile.empty())
      report = lifted.report;
    if (lifted.translation.files.empty())
      return false;
    linkTranslation(backEnd ? *backEnd : chooseBackEnd(), lifted);
    return true;
  }

private:
  [[nodiscard]] BackEnd chooseBackEnd() const {
    const Words obstacles = wordsOf(invocation.arguments, {Role::PlainLink, Role::Foreign});
    if (!obstacles.empty())
      throw Failure("the runtime cannot be linked with '{}'", obstacles.front());
    return BackEnd(settings);
  }

  void linkTranslation(const BackEnd &backEnd, const Lifted &lifted) {
    TemporaryFolder scratch;
    const Objects objects = compileTranslation(settings, backEnd, inputs.parts, lifted, scratch);
    const std::string diagnostics = checkReplacedSources(objects);
    for (const Part &part : inputs.parts)
      part.snapshot.requireCurrent();

    Words words = argumentsWith(replacements(objects, scratch));
    llvm::append_range(words, objects.kernels);
    llvm::append_range(words, wrapFlags(lifted.translation.replacesDelete));
    const bool isShared =
        !lastOf(wordsOf(invocation.arguments, {Role::Exporting}), {"-shared", "--shared"}).empty();
    llvm::append_range(words, backEnd.libraries(isShared));
    if (!invocation.units().empty() && compilerOf(invocation.units().begin()->second).isClang())
      words.emplace_back("-Qunused-arguments");
    showProgress("linking");
    const Outcome outcome = capture(invocation.with(words, scratch));
    if (outcome.status != 0)
      throw Failure("the translation did not link: {}", firstError(outcome.errors));
    showProgress({});
    llvm::outs() << outcome.output;
    llvm::errs() << diagnostics << outcome.errors;
  }

  /// A source in the command itself is never compiled as it is, but the user still wants its
  /// warnings and its dependency file. Returns the warnings.
  [[nodiscard]] std::string checkReplacedSources(const Objects &objects) const {
    if (!invocation.has(Role::Warning) && !invocation.has(Role::Dependencies))
      return {};
    Words flags = wordsOf(invocation.arguments, {Role::Dependencies, Role::Output});
    flags.emplace_back("-fsyntax-only");
    const std::map<std::size_t, Unit> units = invocation.units();
    // MPI's wrappers add their libraries to any command without `-c`.
    if (!units.empty() && compilerOf(units.begin()->second).isClang())
      flags.emplace_back("-Qunused-arguments");
    std::vector<Command> commands;
    for (const auto &[index, object] : objects.hosts)
      if (const auto unit = units.find(inputs.parts[index].argument); unit != units.end())
        commands.push_back(unit->second.command(flags));
    // They may all write one dependency file, which the last then decides.
    std::vector<Outcome> outcomes;
    if (invocation.has(Role::Dependencies))
      llvm::transform(commands, std::back_inserter(outcomes), capture);
    else
      outcomes = captureAll(commands);
    std::string messages;
    for (const Outcome &outcome : outcomes) {
      if (outcome.status != 0)
        throw Failure("{}", firstError(outcome.errors));
      messages += outcome.errors;
    }
    return messages;
  }

  /// By argument: a translated object, or a private copy of an archive that holds some.
  std::map<std::size_t, Path> replacements(const Objects &objects, TemporaryFolder &scratch) const {
    std::map<std::size_t, Path> files;
    std::map<Path, std::vector<Member>> archives;
    for (const auto &[index, object] : objects.hosts) {
      const Part &part = inputs.parts[index];
      if (!part.member) {
        files[part.argument] = object;
        continue;
      }
      const Path &archive = inputs.archives.at(part.argument);
      if (!archives.contains(archive))
        archives[archive] = readArchive(archive);
      archives[archive].at(*part.member).bytes = readFile(object);
    }
    for (const auto &[archive, members] : archives) {
      const Path copy = scratch.fresh("library") / archive.filename();
      create_directory(copy.parent_path());
      writeArchive(copy, members);
      for (const auto &[argument, named] : inputs.archives)
        if (named == archive)
          files[argument] = copy;
    }
    return files;
  }

  [[nodiscard]] Words argumentsWith(const std::map<std::size_t, Path> &files) const {
    Words words;
    for (const auto &[index, argument] : llvm::enumerate(invocation.arguments)) {
      const std::string language = invocation.languageAt(index);
      if (const auto file = files.find(index); file != files.end())
        words.push_back(file->second);
      else if (argument.role == Role::Input && !language.empty())
        llvm::append_values(words, "-x", language, argument.value, "-x", "none");
      else if (argument.role != Role::Language)
        llvm::append_range(words, argument.words);
    }
    return words;
  }

  const Settings &settings;
  const Invocation &invocation;
  LinkInputs inputs;
};

} // namespace

int translateAndLink(const Settings &settings, const Invocation &invocation,
                     const Command &original) {
  Linker linker(settings, invocation);
  bool linked = false;
  bool saysWhatItDid = !settings.quiet && !isProbe(invocation);
  try {
    linked = linker.link();
    cache::trim();
  } catch (const std::exception &error) {
    linker.warnings.push_back(fmt::format("linking the plain program: {}", error.what()));
    saysWhatItDid = false;
  }
  if (!linked) {
    Command plain = original;
    llvm::append_range(plain.words, idleRuntimeFor(invocation));
    if (const int status = run(plain); status != 0)
      return status;
  }
  for (const std::string &warning : linker.warnings)
    printWarning(warning);
  if (linker.report)
    writeFile(settings.reportFile, *linker.report);
  if (saysWhatItDid)
    printNote(summarise(settings, invocation, linker.nests));
  return 0;
}

} // namespace looplift::driver
