// The statistics as JSON. It is valid whatever bytes a file's name holds, and in every locale.
#include "backend/common.h"
#include "observe/reports.h"
#include "observe/statistics.h"
#include "support/entry.h"
#include "support/message.h"
#include "support/settings.h"

#include <array>
#include <bit>
#include <charconv>

namespace looplift {
namespace {

/// The length of the UTF-8 sequence with which `text` begins, or 0 if it is not valid.
std::size_t sequenceLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > text.size())
    return 0;
  char32_t code = lead & (0x7FU >> length);
  for (const unsigned char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (next & 0x3F);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  return code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

/// Bytes that are not UTF-8 are taken for Latin-1.
std::string quoted(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const bool plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    const std::size_t length = plain ? 1 : sequenceLength(text);
    json += length > 0 ? std::string(text.substr(0, length)) : formatted("\\u%04x", byte);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return json + '"';
}

class Object {
public:
  Object &raw(const char *key, const std::string &json) {
    members += (members.empty() ? "\"" : ", \"") + std::string(key) + "\": " + json;
    return *this;
  }
  Object &text(const char *key, std::string_view value) { return raw(key, quoted(value)); }
  template <class Number> Object &number(const char *key, Number value) {
    std::array<char, 32> digits{};
    return raw(key, {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr});
  }
  Object &list(const char *key, const std::vector<Object> &items) {
    std::string json;
    for (const Object &item : items)
      json += (json.empty() ? "\n  " : ",\n  ") + item.json();
    return raw(key, '[' + json + ']');
  }
  [[nodiscard]] std::string json() const { return '{' + members + '}'; }

private:
  std::string members;
};

std::vector<Object> nestsOf(const Statistics &statistics) {
  std::vector<Object> nests;
  for (const auto &[name, figures] : statistics.nests) {
    if (figures.deviceRuns + figures.hostRuns == 0)
      continue;
    const auto &[file, line, endLine] = name;
    Object &nest = nests.emplace_back();
    nest.text("file", file).number("line", line).number("end_line", endLine);
    nest.number("device_runs", figures.deviceRuns).number("host_runs", figures.hostRuns);
    nest.number("threads", figures.threads);
    if (figures.hostRuns > 0)
      nest.text("host_reason", figures.hostReason);
    if (settings.profile)
      nest.number("seconds", figures.deviceSeconds + figures.hostSeconds)
          .number("device_seconds", figures.deviceSeconds)
          .number("bytes", figures.bytes);
  }
  return nests;
}

std::vector<Object> copiesOf(const Statistics &statistics) {
  std::vector<Object> copies;
  for (const auto &[cause, figures] : statistics.copies) {
    Object &copy = copies.emplace_back();
    copy.text("cause", cause).number("count", figures.copies);
    copy.number("bytes_to_device", figures.bytesToDevice)
        .number("bytes_to_host", figures.bytesToHost);
    if (settings.profile)
      copy.number("seconds", figures.seconds);
    std::string arrays;
    for (const std::string &array : figures.arrays)
      arrays += (arrays.empty() ? "" : ", ") + quoted(array);
    if (!arrays.empty())
      copy.raw("arrays", '[' + arrays + ']');
    if (figures.unseen)
      copy.raw("unseen", "true").text("remedy", remedyForUnseen(cause));
  }
  return copies;
}

} // namespace

std::string statisticsAsJson() {
  const auto &statistics = instance<Statistics>();
  const backend::Started *device = statistics.launches > 0 ? statistics.device : nullptr;
  Object all;
  all.text("device", device != nullptr ? device->text : "none");
  all.number("launches", statistics.launches);
  all.number("pipelines", statistics.pipelines);
  all.number("passes", statistics.timeTiles);
  all.number("swaps", statistics.swaps);
  all.number("palettes", statistics.dictionaries);
  all.number("sorts", statistics.sorts);
  all.number("transpositions", statistics.transpositions);
  all.number("graphs", backend::replays());
  all.number("bytes_to_device", statistics.bytesToDevice);
  all.number("bytes_to_host", statistics.bytesToHost);
  all.number("peak_device_bytes", statistics.peakDeviceBytes);
  if (device != nullptr && device->bandwidth > 0)
    all.number("device_bandwidth", device->bandwidth);
  all.list("nests", nestsOf(statistics)).list("copies", copiesOf(statistics));
  return all.json() + '\n';
}

} // namespace looplift
