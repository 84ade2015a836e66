// One C or C++ source and how the user's build compiles it.
#pragma once

#include "driver/cache/Fields.h"
#include "driver/system/Process.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace looplift::driver {

enum class Language : std::uint8_t { C, Cxx };

/// As `-x` spells it.
std::string nameOf(Language language);

/// The language that `compiler` takes a file for, after `-x forced` unless that is empty.
std::optional<Language> languageOf(const Path &file, const Words &compiler,
                                   const std::string &forced = {});

/// The variables that add folders to a compiler's search for headers.
constexpr std::array includeVariables{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};

/// Those of this process's variables that bear on what a source means, as Command takes them.
Words compilerEnvironment();

struct Unit {
  Words compiler; ///< {"gcc"}, or {"ccache", "gcc"}.
  Path directory; ///< Where it runs. Absolute.
  std::string source;
  Language language = Language::C;
  /// Without inputs, outputs, dependency files and what only the linker reads.
  Words flags;
  Words environment = compilerEnvironment();

  /// The compiler with these flags and then `more`, on `file` or else on the source.
  [[nodiscard]] Command command(const Words &more, const Path &file = {}) const;

  /// What its translation is compiled with, beyond `flags`. Guards close in cleanups, which C runs
  /// for an exception or `pthread_exit` only if it is asked to.
  [[nodiscard]] Words translationFlags() const;

  [[nodiscard]] Fields fields() const;
  static Unit from(const Fields &fields);
};

} // namespace looplift::driver
