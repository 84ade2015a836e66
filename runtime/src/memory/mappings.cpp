#include "memory/mappings.h"

#include <array>
#include <cstdio>
#include <fstream>
#include <string>

namespace looplift {
namespace {

/// A line of /proc/self/maps. Shared memory without a file has a device and an inode too.
struct Mapping {
  Span bytes;
  bool isShared = false;
  /// The two numbers of the device, and the inode.
  std::array<unsigned long, 3> file{};
  Address offset = 0;

  [[nodiscard]] Span inFile() const { return {offset, offset + bytes.size()}; }
  /// Where it has the bytes of the file that the other has too.
  [[nodiscard]] Span commonWith(const Mapping &other) const {
    const Span both = inFile() & other.inFile();
    return {both.begin - offset + bytes.begin, both.end - offset + bytes.begin};
  }
};

} // namespace

Mappings Mappings::read() {
  std::ifstream table("/proc/self/maps");
  std::vector<Mapping> all;
  for (std::string line; std::getline(table, line);) {
    Mapping found;
    char kind = 0;
    auto &[major, minor, inode] = found.file;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel wrote them.
    if (std::sscanf(line.c_str(), "%lx-%lx %*3c%c %lx %lx:%lx %lu", &found.bytes.begin,
                    &found.bytes.end, &kind, &found.offset, &major, &minor, &inode) != 7)
      return {allMemory, {}};
    found.isShared = kind == 's';
    // Only a box that is too wide can reach the driver's memory.
    if (line.find(" /dev/nvidia") == std::string::npos)
      all.push_back(found);
  }
  if (all.empty() || table.bad())
    return {allMemory, {}};
  Mappings mappings;
  for (const Mapping &one : all) {
    if (!one.isShared)
      continue;
    mappings.shared |= one.bytes;
    for (const Mapping &other : all)
      if (&other != &one && other.file == one.file && other.inFile().overlaps(one.inFile()))
        (mappings.aliased |= one.commonWith(other)) |= other.commonWith(one);
  }
  mappings.shared |= mappings.aliased;
  return mappings;
}

} // namespace looplift
