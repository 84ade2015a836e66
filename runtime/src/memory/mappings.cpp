#include "memory/mappings.h"

#include "support/files.h"
#include "support/hooks.h"

#include <array>
#include <cstdio>
#include <cstring>
#include <string>
#include <unistd.h>

namespace looplift {
namespace {

/// A line of /proc/self/maps. Shared memory without a file has a device and an inode too.
struct Mapping {
  Span bytes;
  bool isReadable = false;
  bool isShared = false;
  bool isAnonymous = false;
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

/// Empty if the system will not say.
std::vector<Mapping> readTable() {
  std::string table = readFile("/proc/self/maps").value_or("");
  std::vector<Mapping> all;
  char *rest = table.data();
  while (const char *line = strtok_r(rest, "\n", &rest)) {
    Mapping found;
    char reading = 0;
    char kind = 0;
    int nameAt = 0;
    auto &[major, minor, inode] = found.file;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel wrote them.
    if (std::sscanf(line, "%lx-%lx %c%*2c%c %lx %lx:%lx %lu %n", &found.bytes.begin,
                    &found.bytes.end, &reading, &kind, &found.offset, &major, &minor, &inode,
                    &nameAt) != 8)
      return {};
    const std::string_view name = line + nameAt;
    found.isReadable = reading == 'r';
    found.isShared = kind == 's';
    found.isAnonymous = inode == 0 || name == "/dev/zero" || name.starts_with("/anon_hugepage ");
    // Only a box that is too wide can reach the driver's memory.
    if (!name.starts_with("/dev/nvidia"))
      all.push_back(found);
  }
  return all;
}

} // namespace

Mappings Mappings::read() {
  const auto heapEnd = reinterpret_cast<Address>(sbrk(0));
  const std::vector<Mapping> all = readTable();
  if (all.empty())
    return {allMemory, {}};
  const ByteSet objects = bytesOfObjects();
  Mappings mappings;
  for (const Mapping &one : all) {
    if (one.isReadable && one.isAnonymous && one.bytes.contains({heapEnd - 1, heapEnd}))
      mappings.heapBegin = one.bytes.begin;
    if (!one.isShared && !one.isAnonymous && !objects.overlaps(one.bytes))
      mappings.aliased |= one.bytes;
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
