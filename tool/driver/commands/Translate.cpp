#include "driver/commands/Commands.h"
#include "driver/commands/Project.h"
#include "driver/compiler/Reports.h"
#include "driver/system/Messages.h"

namespace looplift::driver {
namespace {

/// Not even a file that an earlier run wrote may be replaced while it is an input.
void protectInputs(const Named &named, const Path &output) {
  for (const Snapshot &source : named.sources)
    for (const auto &[file, digest] : source.files)
      if (std::error_code absent; equivalent(source.unit.directory / file, output, absent))
        throw Failure("'{}' is an input, and would be replaced", output.string());
}

} // namespace

int translateCommand(const Settings &settings) {
  if (settings.outputFolder.empty())
    throw Failure("no output folder is named: add '-o DIR'");
  const Named named = namedSources(settings);
  protectInputs(named, settings.reportFile);
  const Translation translation = translateNamed(settings, named);
  const Tree tree = projectOf(settings, named, translation);
  for (const auto &[path, text] : tree)
    if (const Path file = Path(settings.outputFolder) / path; exists(file))
      protectInputs(named, file);
  writeOutputFolder(settings.outputFolder, tree);
  if (!settings.reportFile.empty())
    writeFile(settings.reportFile, reportForFile(settings, named.sources, translation.findings));
  if (translation.files.empty())
    printWarning("no nest runs on the device; 'looplift report' says why");
  return 0;
}

} // namespace looplift::driver
