// A static library, and private copies of it in which some members are replaced.
#pragma once

#include "driver/system/Files.h"

#include <string>
#include <vector>

namespace looplift::driver {

struct Member {
  std::string name;
  std::string bytes;
};

/// Also reads a thin archive.
std::vector<Member> readArchive(const Path &path);

/// With a symbol table.
void writeArchive(const Path &path, const std::vector<Member> &members);

} // namespace looplift::driver
