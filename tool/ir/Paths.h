// How the user's files lie to each other, judged by their names alone.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace looplift::ir {

bool isInside(const std::filesystem::path &path, const std::filesystem::path &folder);
/// The deepest folder that holds all the files, whose paths are absolute.
std::filesystem::path commonFolder(const std::vector<std::filesystem::path> &files);
/// For comments in generated code: an absolute name becomes relative to `root`, and others stay.
std::string shownName(const std::filesystem::path &file, const std::filesystem::path &root);
/// The archive of "ARCHIVE(MEMBER)". Any other name is its own file.
std::string fileHolding(const std::string &input);

} // namespace looplift::ir
