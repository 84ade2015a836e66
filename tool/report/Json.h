// The report as a JSON value, which the HTML page is drawn from too. docs/reports.md has the keys.
#pragma once

#include "report/Report.h"

#include <llvm/Support/JSON.h>

namespace looplift::report {

llvm::json::Object objectOf(const Report &report);

/// Indented, with a final newline.
std::string printJson(const llvm::json::Value &value);

} // namespace looplift::report
