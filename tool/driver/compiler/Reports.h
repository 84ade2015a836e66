// What `report`, `translate` and the link step share in reporting on the sources of a build.
#pragma once

#include "driver/compiler/Settings.h"
#include "driver/compiler/Snapshot.h"
#include "report/Report.h"

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace looplift::driver {

using Format = std::string (*)(const report::Report &);

/// Null for an unknown name.
Format formatNamed(llvm::StringRef name);

/// A finding names a file as its compiler did, from the folder in which that ran.
report::SourceFiles filesOf(const std::vector<Snapshot> &sources);

/// What `--report=FILE` writes, in the format that the file's extension names.
std::string reportForFile(const Settings &settings, const std::vector<Snapshot> &sources,
                          const ir::Findings &findings);

} // namespace looplift::driver
