#include "driver/Compile.h"

#include "driver/Messages.h"
#include "driver/Record.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::driver {
namespace {

namespace fs = std::filesystem;

Path objectOf(const Invocation &invocation, const Unit &unit) {
  const std::string named = invocation.valueOf(Role::Output);
  return named.empty() ? Path(unit.source).filename().replace_extension(".o") : Path(named);
}

/// Where the user's flags make the compiler list the files that it reads. Empty if they do not.
Path usersRuleFile(const Invocation &invocation, const Path &object) {
  Path file;
  bool asked = false;
  for (const Argument &argument : invocation.arguments) {
    const bool throughPreprocessor = argument.name == "-Wp,-MD," || argument.name == "-Wp,-MMD,";
    asked |= throughPreprocessor || argument.name == "-MD" || argument.name == "-MMD";
    if (throughPreprocessor || argument.name == "-MF")
      file = argument.value;
  }
  if (!asked)
    return {};
  return file.empty() ? Path(object).replace_extension(".d") : file;
}

/// The compiler may have read such a file before or after its change.
void refuseEditsSince(fs::file_time_type start, const Snapshot &snapshot) {
  for (const auto &[file, digest] : snapshot.files)
    if (const auto time = fs::last_write_time(file);
        start < time && time <= fs::file_time_type::clock::now())
      throw Failure("'{}' changed while it was being compiled", file);
}

} // namespace

int compileAndRecord(const Invocation &invocation, const Command &original) {
  const std::map<std::size_t, Unit> units = invocation.units();
  std::optional<TemporaryFolder> scratch;
  try {
    scratch.emplace();
  } catch (const std::exception &error) {
    for (const auto &[index, unit] : units)
      printWarning(untranslated(objectOf(invocation, unit).string(), error.what()));
    return run(original);
  }
  Command command = original;
  Path ownRuleFile;
  // The compiler lists the headers as it goes, which saves a second pass over the source.
  if (units.size() == 1 && wordsOf(invocation.arguments, {Role::Input}).size() == 1 &&
      !invocation.has(Role::Dependencies)) {
    ownRuleFile = scratch->fresh("rule.d");
    llvm::append_values(command.words, "-MD", "-MF", ownRuleFile);
  }
  const auto start = fs::file_time_type::clock::now();
  if (const int status = run(command); status != 0)
    return status;

  for (const auto &[index, unit] : units) {
    const Path object = objectOf(invocation, unit);
    try {
      if (!fs::is_regular_file(object))
        continue;
      const Path rule = ownRuleFile.empty() ? usersRuleFile(invocation, object) : ownRuleFile;
      const Snapshot snapshot = units.size() == 1 && fs::is_regular_file(rule)
                                    ? Snapshot::fromRule(unit, readFile(rule))
                                    : Snapshot::take({unit}).front();
      refuseEditsSince(start, snapshot);
      attachRecord(object, snapshot);
    } catch (const std::exception &error) {
      printWarning(untranslated(object.string(), error.what()));
    }
  }
  return 0;
}

} // namespace looplift::driver
