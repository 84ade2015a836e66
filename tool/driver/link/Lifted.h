// The translation of a link: from the cache, or made in a child process, whose crash is survived.
#pragma once

#include "Pipeline.h"
#include "driver/compiler/Settings.h"
#include "driver/link/LinkInputs.h"

namespace looplift::driver {

struct NestCount {
  std::size_t all = 0;
  std::size_t moved = 0;
  /// To BLAS or FFTW, that move.
  std::size_t calls = 0;
};

struct Lifted {
  /// Without its findings and errors. `hostSources` has one entry a part.
  Translation translation;
  /// Kernels may fuse multiplications and additions.
  bool fast = false;
  /// For --report.
  std::string report;
  /// Of the sources that are left as they are.
  Words warnings;
  NestCount nests;
};

Lifted lift(const Settings &settings, const LinkInputs &inputs);

} // namespace looplift::driver
