// How the user's files lie to each other, judged by their names alone.
#pragma once

#include <filesystem>
#include <vector>

namespace looplift::ir {

bool isInside(const std::filesystem::path &path, const std::filesystem::path &folder);
/// The deepest folder that holds all the files, whose paths are absolute.
std::filesystem::path commonFolder(const std::vector<std::filesystem::path> &files);

} // namespace looplift::ir
