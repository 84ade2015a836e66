#include "report/Json.h"

#include "report/Formats.h"
#include "report/Remarks.h"

namespace looplift::report {
namespace {

using llvm::json::Array;
using llvm::json::Object;

/// `object`, with the place's keys added. A place without a file or a line lacks those keys.
Object at(const ir::Location &where, Object object = {}) {
  if (!where.file.empty())
    object["file"] = toUtf8(where.file);
  if (where.line != 0) {
    object["line"] = where.line;
    object["column"] = where.column;
  }
  return object;
}

template <class Items, class Convert> Array arrayOf(const Items &items, Convert convert) {
  Array array;
  for (const auto &item : items)
    array.push_back(convert(item));
  return array;
}

Object nestOf(const ir::Verdict &nest, const std::optional<Run> &run) {
  Object object = at(nest.where, Object{{"end_line", nest.endLine},
                                        {"function", toUtf8(nest.function)},
                                        {"depth", nest.depth},
                                        {"verdict", nest.refusal ? "host" : "device"}});
  if (nest.refusal) {
    object["reason"] = std::string(nameOf(nest.refusal->reason));
    object["cause"] = at(nest.refusal->where, Object{{"text", toUtf8(nest.refusal->cause)}});
  } else {
    object["mapping"] = toUtf8(nest.mapping);
    object["operations"] = nest.operations;
    object["site"] = toUtf8(nest.site);
    object["kernels"] = arrayOf(nest.kernels, toUtf8);
  }
  if (const NestFigures *figures = run ? run->figuresOf(nest) : nullptr)
    object["run"] = Object{{"device_runs", figures->deviceRuns},
                           {"host_runs", figures->hostRuns},
                           {"host_reason", figures->hostReason},
                           {"threads", figures->threads}};
  return object;
}

Object problemOf(const Remark &remark) {
  Object object = at(remark.where, Object{{"kind", std::string(nameOf(remark.kind))},
                                          {"reason", remark.rule},
                                          {"message", toUtf8(remark.message)},
                                          {"remedy", toUtf8(remark.remedy)}});
  if (remark.cause.line != 0)
    object["cause"] = at(remark.cause);
  if (!remark.measured.empty())
    object["measured"] = remark.measured;
  if (remark.harmless)
    object["harmless"] = true;
  return object;
}

Object expenseOf(const Expense &expense) {
  return at(expense.where, Object{{"kind", std::string(nameOf(expense.kind))},
                                  {"detail", expense.detail},
                                  {"runs", expense.runs},
                                  {"seconds", expense.seconds},
                                  {"bytes", expense.bytes}});
}

Object runOf(const Run &run) {
  return Object{{"device", run.device},
                {"launches", run.launches},
                {"bytes_to_device", run.bytesToDevice},
                {"bytes_to_host", run.bytesToHost},
                {"device_bandwidth", run.bandwidth},
                {"ranking", arrayOf(run.ranking, expenseOf)}};
}

} // namespace

Object objectOf(const Report &report) {
  const auto withFigures = [&](const ir::Verdict &nest) { return nestOf(nest, report.run); };
  Object object{{"version", report.version},
                {"summary", summaryOf(report.findings)},
                {"nests", arrayOf(report.findings.nests, withFigures)},
                {"problems", arrayOf(problemsOf(report), problemOf)}};
  if (report.run)
    object["run"] = runOf(*report.run);
  return object;
}

std::string printJson(const llvm::json::Value &value) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream(stream, 2).value(value);
  return text + "\n";
}

std::string asJson(const Report &report) { return printJson(objectOf(report)); }

} // namespace looplift::report
