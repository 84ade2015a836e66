#include "driver/commands/Commands.h"
#include "driver/commands/Sources.h"
#include "driver/compiler/Reports.h"
#include "driver/system/Installation.h"
#include "driver/system/Messages.h"
#include "report/Explanations.h"

#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

namespace looplift::driver {
namespace {

std::optional<report::Run> readRun(const std::string &file) {
  if (file.empty())
    return std::nullopt;
  llvm::Expected<report::Run> run = report::parseRun(readFile(file));
  if (!run)
    throw Failure("'{}' is not what LOOPLIFT_STATS writes: {}", file, toString(run.takeError()));
  return std::move(*run);
}

bool wantsColour() {
  return llvm::outs().has_colors() && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

} // namespace

int reportCommand(const Settings &settings) {
  const Format format = formatNamed(settings.reportFormat);
  if (format == nullptr)
    throw Failure("'{}' is no value for '--format': use text, json, sarif or html",
                  settings.reportFormat);
  std::optional<report::Run> run = readRun(settings.statisticsFile);
  const Named named = namedSources(settings);
  const Translation translation = translateNamed(settings, named);
  if (!settings.dump.empty())
    return 0;
  if (const std::size_t strays = run ? report::matchRun(*run, translation.findings) : 0)
    printWarning(fmt::format("{} of the nests in '{}' are not in these sources; did they change?",
                             strays, settings.statisticsFile));
  llvm::outs() << format({translation.findings, filesOf(named.sources),
                          std::string(installation::version()), std::move(run), wantsColour()});
  return 0;
}

int explainCommand(const Settings &settings) {
  if (settings.operands.empty())
    llvm::outs() << report::listExplanations();
  for (const std::string &name : settings.operands) {
    const report::Explanation *explanation = report::findExplanation(name);
    if (explanation == nullptr)
      throw Failure("unknown reason '{}'; did you mean '{}'? 'looplift explain' lists them all",
                    name, report::nearestExplanation(name).name);
    llvm::outs() << explanation->name << ": " << explanation->text;
  }
  return 0;
}

} // namespace looplift::driver
