#include "report/Explanations.h"
#include "report/Formats.h"
#include "report/Json.h"
#include "report/Remarks.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace looplift::report {
namespace {

using llvm::json::Array;
using llvm::json::Object;

constexpr const char *Schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
constexpr const char *WorkingFolder = "PWD";

std::string percentEncoded(const std::filesystem::path &path) {
  std::string text;
  for (const char byte : path.native())
    text += llvm::isAlnum(byte) || llvm::StringRef("/-._~").contains(byte)
                ? std::string(1, byte)
                : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  return text;
}

/// A lone brace would begin or end a placeholder.
Object textOf(std::string_view bytes) {
  std::string text;
  for (const char byte : toUtf8(bytes))
    text.append(byte == '{' || byte == '}' ? 2 : 1, byte);
  return Object{{"text", std::move(text)}};
}

/// Relative to the working folder where it lies inside that, as code-scanning services want.
Object artifactOf(const std::filesystem::path &path) {
  const std::filesystem::path absolute = path.lexically_normal();
  const auto relative = absolute.lexically_relative(std::filesystem::current_path());
  if (relative.empty() || *relative.begin() == "..")
    return Object{{"uri", "file://" + percentEncoded(absolute)}};
  return Object{{"uri", percentEncoded(relative)}, {"uriBaseId", WorkingFolder}};
}

Object locationOf(const ir::Location &where, unsigned endLine, const SourceFiles &sources) {
  Object physical{{"artifactLocation", artifactOf(sources.pathOf(where.file))}};
  if (where.line != 0)
    physical["region"] =
        Object{{"startLine", where.line},
               {"startColumn", countCharacters(toUtf8(sources.lineAt(where).before)) + 1},
               {"endLine", std::max(where.line, endLine)}};
  return Object{{"physicalLocation", std::move(physical)}};
}

Object resultOf(const Remark &remark, const SourceFiles &sources) {
  std::string message = remark.message;
  for (const std::string &note : {remark.measured, remark.remedy})
    if (!note.empty())
      message += "\n" + note;
  Object result{{"ruleId", remark.rule},
                {"kind", "fail"},
                {"level", "note"},
                {"message", textOf(message)},
                {"locations", Array{locationOf(remark.where, remark.endLine, sources)}}};
  if (remark.cause.line != 0) {
    Object cause = locationOf(remark.cause, remark.cause.line, sources);
    cause["message"] = textOf("the cause is here");
    result["relatedLocations"] = Array{std::move(cause)};
  }
  return result;
}

Array rulesOf(const std::vector<Remark> &remarks) {
  std::set<std::string> seen;
  Array rules;
  for (const Remark &remark : remarks)
    if (const Explanation *rule = findExplanation(remark.rule);
        rule != nullptr && seen.insert(rule->name).second)
      rules.push_back(Object{{"id", rule->name},
                             {"shortDescription", textOf(rule->meaning)},
                             {"help", textOf(rule->text)}});
  return rules;
}

} // namespace

std::string asSarif(const Report &report) {
  // Code scanning shows every result as an alert, so nests on the device are left out.
  const std::vector<Remark> remarks = problemsOf(report);
  Array results;
  for (const Remark &remark : remarks)
    results.push_back(resultOf(remark, report.sources));
  Object driver{{"name", "looplift"}, {"version", report.version}, {"rules", rulesOf(remarks)}};
  Object folder{{"uri", "file://" + percentEncoded(std::filesystem::current_path() / "")}};
  Object run{{"tool", Object{{"driver", std::move(driver)}}},
             {"originalUriBaseIds", Object{{WorkingFolder, std::move(folder)}}},
             {"columnKind", "unicodeCodePoints"},
             {"results", std::move(results)}};
  return printJson(
      Object{{"$schema", Schema}, {"version", "2.1.0"}, {"runs", Array{std::move(run)}}});
}

} // namespace looplift::report
