#include "support/message.h"

#include "support/files.h"

#include <cstdarg>
#include <cstdio>
#include <unistd.h>

namespace looplift {

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): the compiler checks printf's formats.
std::string formatted(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::string text(std::vsnprintf(nullptr, 0, format, arguments), '\0');
  va_end(arguments);
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size() + 1, format, arguments);
  va_end(arguments);
  return text;
}

void say(const std::string &line) { writeAll(STDERR_FILENO, "looplift: " + line + "\n"); }

void die(const std::string &line) {
  std::fflush(nullptr);
  say("error: " + line);
  _exit(1);
}

} // namespace looplift
