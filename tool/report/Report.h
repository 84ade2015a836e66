// All that a report is made from.
#pragma once

#include "ir/Verdict.h"
#include "report/Run.h"
#include "report/SourceFiles.h"

#include <optional>
#include <string>

namespace looplift::report {

struct Report {
  const ir::Findings &findings;
  SourceFiles sources;
  /// Of looplift.
  std::string version;
  /// Already matched with the findings.
  std::optional<Run> run;
  /// Text may use a terminal's colours.
  bool colour = false;
};

} // namespace looplift::report
