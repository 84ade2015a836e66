#include "ir/Paths.h"

namespace looplift::ir {

using Path = std::filesystem::path;

bool isInside(const Path &path, const Path &folder) {
  const Path relative = path.lexically_normal().lexically_relative(folder.lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

Path commonFolder(const std::vector<Path> &files) {
  Path folder = files.empty() ? "/" : files.front().parent_path();
  for (const Path &file : files)
    while (!isInside(file, folder))
      folder = folder.parent_path();
  return folder;
}

std::string shownName(const Path &file, const Path &root) {
  return file.is_absolute() ? file.lexically_normal().lexically_proximate(root.lexically_normal())
                            : file;
}

std::string fileHolding(const std::string &input) {
  return input.ends_with(')') ? input.substr(0, input.rfind('(')) : input;
}

} // namespace looplift::ir
