#include "driver/compiler/Reports.h"

#include "driver/system/Installation.h"
#include "report/Formats.h"

#include <llvm/ADT/StringSwitch.h>

namespace looplift::driver {

Format formatNamed(llvm::StringRef name) {
  return llvm::StringSwitch<Format>(name)
      .Case("text", report::asText)
      .Case("json", report::asJson)
      .Case("sarif", report::asSarif)
      .Case("html", report::asHtml)
      .Default(nullptr);
}

report::SourceFiles filesOf(const std::vector<Snapshot> &sources) {
  std::map<Path, Path> paths;
  for (const Snapshot &source : sources)
    for (const auto &[file, digest] : source.files)
      paths.try_emplace(Path(file).lexically_normal(), source.unit.directory / file);
  return report::SourceFiles(std::move(paths));
}

std::string reportForFile(const Settings &settings, const std::vector<Snapshot> &sources,
                          const ir::Findings &findings) {
  const Format named = formatNamed(llvm::StringRef(settings.reportFile).rsplit('.').second);
  const Format format = named != nullptr ? named : report::asText;
  return format({findings, filesOf(sources), std::string(installation::version())});
}

} // namespace looplift::driver
