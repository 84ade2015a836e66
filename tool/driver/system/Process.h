// Running other programs, without a shell. Only while this process has one thread, since it forks
// and waits for any child.
#pragma once

#include "driver/system/Files.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace looplift::driver {

using Words = std::vector<std::string>;

struct Command {
  Words words;
  Path directory; ///< Empty: this process's own.
  /// Changes to this process's own: "NAME=VALUE" sets a variable, and "NAME" removes it.
  Words environment;
};

struct Outcome {
  int status = 0; ///< As a shell gives it: 128 + N after signal N.
  std::string output;
  std::string errors;
};

/// Thrown by the functions below after SIGINT, SIGTERM or SIGHUP, once their children have ended.
/// It is no std::exception, so nothing but `main` catches it.
struct Interrupted {
  int signal;
};

/// With this process's standard streams. Returns the status.
int run(const Command &command);
/// With no input, and in the C locale.
Outcome capture(const Command &command);
/// As `capture`, side by side, one command a core.
std::vector<Outcome> captureAll(const std::vector<Command> &commands);
/// Calls `work` in a copy of this process, which may crash. `output` is what it returned, and
/// `errors` what it threw.
Outcome isolate(const std::function<std::string()> &work);
/// As `isolate` for each index below `count`, side by side, one call a core.
std::vector<Outcome> isolateAll(std::size_t count,
                                const std::function<std::string(std::size_t)> &work);

/// As a shell would find it, but absolute.
std::optional<Path> findProgram(const std::string &name);

/// The line of a compiler's messages that best says what went wrong.
std::string firstError(const std::string &messages);

} // namespace looplift::driver
