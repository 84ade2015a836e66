// What looplift itself says on standard error, in the style of a compiler.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string_view>

namespace looplift::driver {

/// Ends a command with "looplift: error: ...", or makes `build` go on with the plain program.
class Failure : public std::runtime_error {
public:
  template <typename... Values>
  explicit Failure(fmt::format_string<Values...> format, Values &&...values)
      : std::runtime_error(fmt::format(format, std::forward<Values>(values)...)) {}
};

void printError(std::string_view text);
void printWarning(std::string_view text);
void printNote(std::string_view text);

/// The warning about code that the user would expect to be translated.
std::string untranslated(std::string_view file, std::string_view why);

/// Shows what is going on in the last line of a terminal, until the next call or message. Empty
/// text clears the line. Prints nothing unless standard error is a terminal.
void showProgress(std::string_view text);

} // namespace looplift::driver
