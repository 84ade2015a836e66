// The flags that change what a program computes, and what the translation must make of them.
//   gcc -O2 -march=native     a * b + c is rounded once on the host, and twice in a kernel
//   gcc -Ofast                the user has given up exact results
//   gcc -ftrapv               n + 1 may end the program, which no kernel can
#pragma once

#include "Pipeline.h"
#include "driver/compiler/Agreement.h"
#include "driver/compiler/Invocation.h"
#include "driver/compiler/Settings.h"
#include "driver/compiler/Snapshot.h"

#include <optional>
#include <string>

namespace looplift::driver {

/// Whether the compiler would fuse multiplications and additions that kernels keep apart.
bool needsContractionOff(const Settings &settings, const Unit &unit);

/// A flag with which a kernel could compute something else than the unit does.
std::optional<std::string> unhonouredFlag(const Unit &unit);

/// What `--fp` says. Without it, `fast` if every source is compiled with -ffast-math or -Ofast.
ir::Arithmetic arithmeticOf(const Settings &settings, const std::vector<Snapshot> &sources);

/// Translates the sources whose reading has no obstacle, and takes the others for unseen code.
/// `request` comes with what is known of the code outside the sources.
/// The result's `errors` and `hostSources` have an entry for each of both kinds.
Translation translateAgreed(const Settings &settings, const std::vector<Snapshot> &sources,
                            const std::vector<Reading> &readings, Request request);

/// One for each source that could not be translated.
Words warningsOf(const std::vector<Snapshot> &sources, const std::vector<Reading> &readings,
                 const Translation &translation);

} // namespace looplift::driver
