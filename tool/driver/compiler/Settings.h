// The options of looplift itself. They are one table, from which the help is printed too.
#pragma once

#include "driver/system/Process.h"
#include "ir/Options.h"

#include <optional>
#include <string>

namespace looplift::driver {

struct Settings {
  /// What is no option: the files, or for `build` the compiler's whole command line.
  Words operands;
  /// After `--`.
  Words flags;
  /// The options that bear on the translation, each as NAME=VALUE.
  Words optionWords;
  /// All of looplift's own options, as they were given.
  Words givenOptions;

  bool help = false;
  bool emulate = false;
  bool audit = false;
  bool verbose = false;
  bool quiet = false;
  bool fortranModule = false;
  /// Unset: as the compiler's flags say.
  std::optional<ir::Arithmetic> arithmetic;
  Words architectures;
  ir::Options options;
  Words effectsFiles;
  std::string reportFile;
  std::string reportFormat = "text";
  std::string statisticsFile;
  std::string outputFolder;
  std::string buildFolder;
  std::string dump;
};

/// Throws Failure for an option that `command` does not take, or for a bad value.
Settings parseSettings(std::string_view command, const Words &words);

/// The options of `command`, a line each.
std::string describeOptions(std::string_view command);

} // namespace looplift::driver
