#include "driver/Pipeline.h"

#include "frontend/Outline.h"
#include "ir/PrintOutline.h"

#include <llvm/Support/raw_ostream.h>

namespace looplift::driver {

Translation translate(const Request &request) {
  Translation translation;
  translation.errors.resize(request.sources.size());
  translation.hostSources.resize(request.sources.size());
  translation.findings.unseen = request.unseen;
  if (request.dump == "lowered")
    llvm::outs() << ir::printLowered(frontend::outline(*frontend::parse(request.sources).program));
  return translation;
}

} // namespace looplift::driver
