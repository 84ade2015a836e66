#include "observe/reports.h"

#include "observe/statistics.h"
#include "support/clock.h"
#include "support/entry.h"
#include "support/files.h"
#include "support/message.h"
#include "support/settings.h"

#include <array>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

namespace looplift {
namespace {

double startTime = 0;
bool isChild = false;

struct Destination {
  /// Where the program started, if the path is relative.
  std::string folder;
  std::string path;
};

std::string withProcessId(std::string path) {
  for (std::size_t at = 0; (at = path.find("%p", at)) != std::string::npos;)
    path.replace(at, 2, std::to_string(getpid()));
  return path;
}

/// An executable and its shared libraries may each carry a runtime. The first that has run a site
/// takes the path, and later ones add a number. They tell each other through the environment.
std::string claim(const std::string &path, bool hasNests) {
  const std::string marker = formatted("LOOPLIFT_STATS_WRITTEN_%d", getpid());
  const char *earlier = std::getenv(marker.c_str());
  const std::size_t written = earlier != nullptr ? std::strlen(earlier) : 0;
  if (!hasNests)
    return written == 0 ? path : "";
  setenv(marker.c_str(), std::string(written + 1, '+').c_str(), 1);
  return written == 0 ? path : formatted("%s.%zu", path.c_str(), written + 1);
}

void writeStatistics() {
  std::string pattern = instance<Destination>().path;
  if (isChild && pattern.find("%p") == std::string::npos)
    pattern += ".%p";
  const std::string path = claim(instance<Destination>().folder + withProcessId(pattern),
                                 !instance<Statistics>().nests.empty());
  if (path.empty())
    return;
  if (!writeFile(path.c_str(), statisticsAsJson()))
    say(formatted("cannot write the statistics to '%s': %s", path.c_str(), std::strerror(errno)));
}

} // namespace

void beginReports() {
  if (settings.profile)
    startTime = now();
  if (settings.statisticsPath == nullptr)
    return;
  const std::string &path = instance<Destination>().path = settings.statisticsPath;
  std::array<char, PATH_MAX> folder;
  if (!path.starts_with('/') && getcwd(folder.data(), folder.size()) != nullptr)
    instance<Destination>().folder = formatted("%s/", folder.data());
}

void noteFork() { isChild = true; }

void writeReports() {
  if (isChild && instance<Statistics>().device == nullptr)
    return;
  if (settings.statisticsPath != nullptr)
    writeStatistics();
  if (settings.profile)
    writeAll(STDERR_FILENO, profileAsText(now() - startTime));
}

std::string remedyForUnseen(const std::string &cause) {
  const std::size_t colon = cause.rfind(": ");
  return formatted("say what '%s' reads and writes in a file, and build with --effects=FILE",
                   cause.c_str() + (colon == std::string::npos ? 0 : colon + 2));
}

} // namespace looplift
