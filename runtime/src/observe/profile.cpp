// The table that LOOPLIFT_PROFILE prints: where the time went, and what is most worth fixing.
#include "observe/reports.h"
#include "observe/statistics.h"
#include "support/entry.h"
#include "support/message.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace looplift {
namespace {

constexpr std::size_t maxLines = 25;
/// A run on the device that is shorter than this is mostly its launch.
constexpr double launchBound = 20e-6;
/// What takes less than this share of the run is not worth fixing.
constexpr double negligible = 0.05;

struct Line {
  double seconds;
  const char *kind;
  std::int64_t runs;
  double bytes;
  std::string place;
  /// The seconds that could be saved, roughly, and how.
  double saving;
  std::string remedy;
};

Line deviceLine(const SiteFigures &site) {
  const NestFigures &own = site.own;
  Line line{own.deviceSeconds, "device", own.deviceRuns, own.bytes, site.name, 0, ""};
  if (site.nests.size() > 1)
    line.place += formatted(" (%zu nests, fused)", site.nests.size());
  const backend::Started *device = instance<Statistics>().device;
  if (own.deviceSeconds < launchBound * static_cast<double>(own.deviceRuns)) {
    line.saving = own.deviceSeconds / 4;
    line.remedy = "each run is little more than a launch; put it next to its neighbours, with no "
                  "host code between them, so that they fuse";
  } else if (device != nullptr && own.bytes < device->bandwidth * own.deviceSeconds / 4) {
    line.saving = own.deviceSeconds / 2;
    line.remedy = "it reaches under a quarter of the device's bandwidth; look at its kernel in "
                  "Nsight Compute";
  }
  return line;
}

Line hostLine(const SiteFigures &site) {
  const NestFigures &own = site.own;
  const bool movedLater = std::ranges::all_of(
      site.nests, [](const NestFigures *nest) { return nest->deviceRuns > nest->hostRuns; });
  return {own.hostSeconds,
          "host",
          own.hostRuns,
          0,
          formatted("%s [%s]", site.name.c_str(), own.hostReason),
          movedLater ? 0 : own.hostSeconds,
          formatted("it runs on the host; `looplift explain %s` gives the remedy", own.hostReason)};
}

Line copyLine(const std::string &cause, const CopyFigures &figures) {
  Line line{figures.seconds,
            "copy",
            figures.copies,
            static_cast<double>(figures.bytesToDevice + figures.bytesToHost),
            cause,
            0,
            ""};
  const char *separator = " [";
  for (const std::string &array : figures.arrays)
    line.place += std::exchange(separator, ", ") + array;
  line.place += figures.arrays.empty() ? "" : "]";
  line.saving = figures.seconds * (1 - 1 / static_cast<double>(figures.copies));
  line.remedy = figures.unseen ? "it is unseen code, which forces a copy; " + remedyForUnseen(cause)
                               : "data keeps crossing between the host and the device; touch it "
                                 "less often on the host, or see in `looplift report` why a loop "
                                 "over it stays there";
  return line;
}

std::vector<Line> gatherLines(double seconds) {
  const auto &statistics = instance<Statistics>();
  std::vector<Line> lines;
  for (const SiteFigures &site : statistics.sites) {
    if (site.own.deviceRuns > 0)
      lines.push_back(deviceLine(site));
    if (site.own.hostRuns > 0)
      lines.push_back(hostLine(site));
  }
  for (const auto &[cause, figures] : statistics.copies)
    lines.push_back(copyLine(cause, figures));
  for (const Line &line : lines)
    seconds -= line.seconds;
  if (seconds > 0)
    lines.push_back({seconds, "other", 1, 0, "other host code, and the device's start", 0, ""});
  std::ranges::sort(lines, std::greater(), &Line::seconds);
  return lines;
}

std::string textOf(const Line &line, double total) {
  const std::string traffic =
      line.bytes > 0 && line.seconds > 0
          ? formatted("%11.3f %8.1f", line.bytes / 1e6, line.bytes / line.seconds / 1e9)
          : "";
  return formatted("%10.6f %5.1f%% %-6s %8ld %20s  %s\n", line.seconds, 100 * line.seconds / total,
                   line.kind, line.runs, traffic.c_str(), line.place.c_str());
}

/// The time outside the nests comes last: a copy names the host code that asked for it.
std::string adviceOn(const std::vector<Line> &lines, double seconds) {
  const auto worst = std::ranges::max_element(lines, {}, &Line::saving);
  if (worst != lines.end() && worst->saving >= negligible * seconds)
    return "most worth fixing: " + worst->place + ": " + worst->remedy;
  if (!lines.empty() && std::strcmp(lines[0].kind, "other") == 0 && lines[0].seconds > seconds / 2)
    return "most worth fixing: most of the time is outside the nests; try a longer run, `looplift "
           "report` for loops that stay on the host, or a host profiler";
  return "nothing stands out as worth fixing";
}

} // namespace

std::string profileAsText(double seconds) {
  const std::vector<Line> lines = gatherLines(seconds);
  const backend::Started *device = instance<Statistics>().device;
  std::string text = formatted("looplift: profile of %.3f s, device: %s\n", seconds,
                               device != nullptr ? device->text.c_str() : "none");
  text += "   seconds  share what       runs          MB     GB/s  where\n";
  for (const Line &line : std::span(lines).first(std::min(lines.size(), maxLines)))
    text += textOf(line, seconds);
  if (lines.size() > maxLines)
    text += formatted("and %zu shorter lines, which LOOPLIFT_STATS has\n", lines.size() - maxLines);
  return text + "looplift: " + adviceOn(lines, seconds) + "\n";
}

} // namespace looplift
