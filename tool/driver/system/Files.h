// Reading and writing files so that no reader ever sees half of one. Contents and paths are bytes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace looplift::driver {

using Path = std::filesystem::path;

/// Empty if the file cannot be read.
std::optional<std::string> tryReadFile(const Path &path);
std::string readFile(const Path &path);

enum class Access : std::uint8_t { Usual, Owner };

/// Makes the folders above `path`, and replaces the file in one step.
void writeFile(const Path &path, std::string_view bytes, Access access = Access::Usual);

/// 32 hexadecimal digits that stand for `bytes`.
std::string digestOf(std::string_view bytes);

/// Changes when the file is replaced or edited. Costs no read.
std::string stampOf(const Path &path);

/// A new folder that only its owner can enter, removed with its contents on destruction.
class TemporaryFolder {
public:
  TemporaryFolder();
  explicit TemporaryFolder(const Path &parent);
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const Path &path() const { return folder; }
  /// A path in the folder that no earlier call gave, and that ends in `name`.
  Path fresh(const std::string &name);

private:
  Path folder;
  unsigned given = 0;
};

} // namespace looplift::driver
