// The page is fixed text from page/, plus one JSON value. Its script puts the user's text into the
// document only as text nodes.
#include "report/Explanations.h"
#include "report/Formats.h"
#include "report/Json.h"

#include <fmt/format.h>

#include <set>

namespace looplift::report {
namespace {

using llvm::json::Array;
using llvm::json::Object;

constexpr std::string_view Skeleton =
#include "page.html.inc"
    ;
constexpr std::string_view Style =
#include "page.css.inc"
    ;
constexpr std::string_view Script =
#include "page.js.inc"
    ;

/// The files that a finding points into, but for the libraries' headers, where only causes lie.
Array filesOf(const Report &report) {
  std::set<std::string> names;
  for (const ir::Verdict &nest : report.findings.nests) {
    names.insert(nest.where.file);
    if (nest.refusal && report.sources.isUsers(nest.refusal->where.file))
      names.insert(nest.refusal->where.file);
  }
  for (const ir::CopyPoint &copy : report.findings.copies)
    names.insert(copy.where.file);
  Array files;
  for (const std::string &name : names) {
    Array lines;
    for (const std::string &line : report.sources.linesOf(name))
      lines.push_back(printable(line));
    files.push_back(Object{{"name", toUtf8(name)}, {"lines", std::move(lines)}});
  }
  return files;
}

Object kernelsOf(const ir::Findings &findings) {
  Object kernels;
  for (const ir::Kernel &kernel : findings.kernels)
    kernels[toUtf8(kernel.name)] = toUtf8(kernel.text);
  return kernels;
}

Object explanationsOf(const Report &report) {
  Object texts;
  const auto add = [&](std::string_view name) {
    if (const Explanation *explanation = findExplanation(name))
      texts[explanation->name] = explanation->text;
  };
  for (const ir::Verdict &nest : report.findings.nests)
    if (nest.refusal)
      add(nameOf(nest.refusal->reason));
  if (report.run)
    for (const NestFigures &nest : report.run->nests)
      add(nest.hostReason);
  return texts;
}

/// With no '<' in it, no text can end the script element that holds it.
std::string forScriptElement(const llvm::json::Value &value) {
  std::string text;
  for (const char letter : printJson(value))
    text += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  return text;
}

} // namespace

std::string asHtml(const Report &report) {
  Object data = objectOf(report);
  data["files"] = filesOf(report);
  data["kernels"] = kernelsOf(report.findings);
  data["explanations"] = explanationsOf(report);
  return fmt::format(Skeleton, fmt::arg("style", Style), fmt::arg("script", Script),
                     fmt::arg("data", forScriptElement(std::move(data))));
}

} // namespace looplift::report
