#include "report/Text.h"

#include <fmt/format.h>

#include <algorithm>

namespace looplift::report {
namespace {

std::string line(const ir::Location &where, std::string_view kind, std::string_view text) {
  return fmt::format("{}:{}:{}: {}: {}\n", where.file, where.line, where.column, kind, text);
}

std::string describe(const ir::Verdict &nest) {
  if (!nest.refusal)
    return line(nest.where, "remark", "nest runs on the device: " + nest.mapping);
  const ir::Refusal &refusal = *nest.refusal;
  std::string text =
      line(nest.where, "remark",
           fmt::format("nest stays on the host: {} [{}]", refusal.cause, nameOf(refusal.reason)));
  if (refusal.where.line != 0 && refusal.where != nest.where)
    text += line(refusal.where, "note", "the cause is here");
  return text;
}

} // namespace

std::string asText(const ir::Findings &findings) {
  std::string text;
  for (const ir::Verdict &nest : findings.nests)
    text += describe(nest);
  for (const ir::CopyPoint &copy : findings.copies) {
    text += line(copy.where, "remark", "data may return to the host: " + copy.cause);
    if (!copy.remedy.empty())
      text += line(copy.where, "note", copy.remedy);
  }
  for (const ir::UnseenInput &input : findings.unseen)
    text += fmt::format("{}: remark: unseen code: {}\n", input.file, input.why);
  const auto moved =
      std::ranges::count_if(findings.nests, [](const ir::Verdict &nest) { return !nest.refusal; });
  return text + fmt::format("{} of {} nests run on the device\n", moved, findings.nests.size());
}

} // namespace looplift::report
