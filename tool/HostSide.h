// The host's half of the pipeline: scan -> guards -> edited sources.
#pragma once

#include "Pipeline.h"
#include "guards/SiteText.h"

#include <optional>

namespace looplift {

/// Sets the translation's `hostSources`, `replacesDelete` and `findings.copies`, and adds the
/// host's `files`; its `errors` must be set already. Prints the stages "host" and "guards". If the
/// program cannot be guarded, nothing is edited, and the result is the refusal for every site.
/// Drops the `calls` that get no relay.
std::optional<ir::Refusal> translateHost(const Request &request, frontend::Program &program,
                                         guards::SiteTexts &sites, Translation &translation);

} // namespace looplift
