// What the runtime says to the user: one line on standard error, never on standard output.
#ifndef LOOPLIFT_SUPPORT_MESSAGE_H
#define LOOPLIFT_SUPPORT_MESSAGE_H

#include <string>

namespace looplift {

__attribute__((format(printf, 1, 2))) std::string formatted(const char *format, ...);

void say(const std::string &line);

/// Flushes the program's output and ends it with status 1. Its exit handlers do not run, since they
/// could print numbers that never came back.
[[noreturn]] void die(const std::string &line);

} // namespace looplift

#endif
