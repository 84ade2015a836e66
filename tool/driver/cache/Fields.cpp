#include "driver/cache/Fields.h"

#include "driver/system/Messages.h"

#include <llvm/ADT/StringRef.h>

namespace looplift::driver {

Fields Fields::parse(std::string_view text) {
  Fields fields;
  for (llvm::StringRef left = text; !left.empty();) {
    auto [name, rest] = left.split(' ');
    std::size_t size = 0;
    if (rest.consumeInteger(10, size) || !rest.consume_front(":") || size >= rest.size() ||
        rest[size] != '\n')
      throw Failure("a field is damaged");
    fields.add(name, rest.take_front(size));
    left = rest.drop_front(size + 1);
  }
  return fields;
}

std::string Fields::text() const {
  std::string text;
  for (const auto &[name, value] : entries)
    text += fmt::format("{} {}:{}\n", name, value.size(), value);
  return text;
}

Fields &Fields::add(std::string_view name, std::string_view value) {
  entries.emplace_back(name, value);
  return *this;
}

Fields &Fields::addAll(std::string_view name, const std::vector<std::string> &values) {
  for (const std::string &value : values)
    add(name, value);
  return *this;
}

std::string Fields::one(std::string_view name) const {
  std::vector<std::string> values = all(name);
  if (values.size() != 1)
    throw Failure("the field '{}' stands {} times", name, values.size());
  return std::move(values.front());
}

std::vector<std::string> Fields::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto &[candidate, value] : entries)
    if (candidate == name)
      values.push_back(value);
  return values;
}

} // namespace looplift::driver
