// Whole reads and writes. Unlike the standard library's, they go on after a signal, and call no
// allocator that the program may have replaced.
#ifndef LOOPLIFT_SUPPORT_FILES_H
#define LOOPLIFT_SUPPORT_FILES_H

#include <optional>
#include <string>
#include <string_view>

namespace looplift {

bool fileExists(const char *path);
std::optional<std::string> readFile(const char *path);
/// On failure, these leave the cause in `errno`.
bool writeFile(const char *path, std::string_view text);
bool writeAll(int file, std::string_view text);

} // namespace looplift

#endif
