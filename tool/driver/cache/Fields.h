// The text form of records and cache entries: a list of named values, each of any bytes.
//   source 6:heat.c
//   flag 3:-O2
// Every value is preceded by its length, so nothing is escaped and nothing must be UTF-8.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace looplift::driver {

class Fields {
public:
  /// Throws Failure unless `text` came from text().
  static Fields parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  Fields &add(std::string_view name, std::string_view value);
  Fields &addAll(std::string_view name, const std::vector<std::string> &values);
  Fields &addFlag(std::string_view name, bool value) { return add(name, value ? "yes" : "no"); }

  /// Throws Failure unless there is exactly one.
  [[nodiscard]] std::string one(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const { return one(name) == "yes"; }
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;

private:
  std::vector<std::pair<std::string, std::string>> entries;
};

} // namespace looplift::driver
