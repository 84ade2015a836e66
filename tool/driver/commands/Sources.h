// The sources that `translate` and `report` are asked about, each with its compiler and flags:
// those after `--`, and with `-p BUILD` those of BUILD/compile_commands.json too.
#pragma once

#include "Pipeline.h"
#include "driver/compiler/Settings.h"
#include "driver/compiler/Snapshot.h"

#include <vector>

namespace looplift::driver {

struct Named {
  std::vector<Snapshot> sources;
  /// Absolute. Fortran is never translated.
  std::vector<Path> fortran;
};

Named namedSources(const Settings &settings);

/// Translates in this process. Prints Clang's messages and throws Failure if a source has errors.
/// `hostSources` has one entry a source.
Translation translateNamed(const Settings &settings, const Named &named);

} // namespace looplift::driver
