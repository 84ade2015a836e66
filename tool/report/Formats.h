// The four forms of a report. Whatever bytes the user's files and names hold, they show as text.
#pragma once

#include "report/Report.h"

#include <string>

namespace looplift::report {

/// A compiler's remarks, the costliest first, then a summary.
std::string asText(const Report &report);
std::string asJson(const Report &report);
/// SARIF 2.1.0.
std::string asSarif(const Report &report);
/// One page that loads nothing else.
std::string asHtml(const Report &report);

} // namespace looplift::report
