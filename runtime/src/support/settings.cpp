#include "support/settings.h"

#include "support/files.h"
#include "support/message.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string_view>

namespace looplift {
namespace {

std::string_view variable(const char *name) {
  const char *value = std::getenv(name);
  return value != nullptr ? value : "";
}

[[noreturn]] void reject(const char *name, const char *expected) {
  die(formatted("%s is '%s', but must be %s", name, std::getenv(name), expected));
}

std::optional<std::int64_t> parseCount(std::string_view text) {
  std::int64_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || end != text.end() || count < 0)
    return std::nullopt;
  return count;
}

std::int64_t readCount(const char *name, std::int64_t unset) {
  if (variable(name).empty())
    return unset;
  if (const auto count = parseCount(variable(name)))
    return *count;
  reject(name, "a whole number");
}

bool readSwitch(const char *name) {
  const std::string_view value = variable(name);
  if (!value.empty() && value != "0" && value != "1")
    reject(name, "0 or 1");
  return value == "1";
}

std::size_t readSize(const char *name) {
  std::string_view value = variable(name);
  if (value.empty())
    return SIZE_MAX;
  const std::size_t suffix = std::string_view("KMGTkmgt").find(value.back());
  std::size_t shift = 0;
  if (suffix != std::string_view::npos) {
    shift = 10 * (suffix % 4 + 1);
    value.remove_suffix(1);
  }
  const auto count = parseCount(value);
  if (!count || *count > (INT64_MAX >> shift))
    reject(name, "a number of bytes, such as 500000, 512M or 8G");
  return *count << shift;
}

Offload readOffload(const char *name) {
  const std::string_view mode = variable(name);
  if (mode == "always")
    return Offload::Always;
  if (mode == "never")
    return Offload::Never;
  if (!mode.empty() && mode != "auto" && mode != "require")
    reject(name, "auto, require, always or never");
  return Offload::Auto;
}

std::int64_t readLocalRank() {
  for (const char *name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
                           "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID"})
    if (const auto rank = parseCount(variable(name)))
      return *rank;
  return 0;
}

/// Asking CUDA for its devices would take most of the time that this is meant to save.
std::int64_t readRanksOfDevice() {
  constexpr int mostDevices = 64;
  std::int64_t ranks = 1;
  for (const char *name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MV2_COMM_WORLD_LOCAL_SIZE",
                           "MPI_LOCALNRANKS", "PALS_LOCAL_SIZE", "SLURM_NTASKS_PER_NODE"})
    ranks = std::max(ranks, parseCount(variable(name)).value_or(1));
  std::int64_t devices = 0;
  for (int number = 0; ranks > 1 && number < mostDevices; ++number)
    devices += fileExists(formatted("/dev/nvidia%d", number).c_str()) ? 1 : 0;
  return 1 + ((ranks - 1) / std::max<std::int64_t>(devices, 1));
}

} // namespace

Settings readSettings() {
  Settings read;
  read.offload = readOffload("LOOPLIFT_OFFLOAD");
  read.requireDevice = variable("LOOPLIFT_OFFLOAD") == "require";
  read.device = readCount("LOOPLIFT_DEVICE", -1);
  read.localRank = readLocalRank();
  read.ranksOfDevice = readRanksOfDevice();
  read.memoryLimit = readSize("LOOPLIFT_MEMORY");
  read.mostThreads = readCount("LOOPLIFT_THREADS", INT64_MAX);
  read.eager = readSwitch("LOOPLIFT_EAGER");
  read.graphs = variable("LOOPLIFT_GRAPHS").empty() || readSwitch("LOOPLIFT_GRAPHS");
  read.check = readSwitch("LOOPLIFT_CHECK");
  read.profile = readSwitch("LOOPLIFT_PROFILE");
  read.randomClock = readCount("LOOPLIFT_RANDOM_CLOCK", 0);
  read.switchAfter = readCount("LOOPLIFT_SWITCH_AFTER", -1);
  if (read.offload == Offload::Auto && (read.switchAfter >= 0 || read.check))
    read.offload = Offload::Always;
  if (const std::string_view path = variable("LOOPLIFT_STATS"); !path.empty())
    read.statisticsPath = path.data();
  return read;
}

} // namespace looplift
