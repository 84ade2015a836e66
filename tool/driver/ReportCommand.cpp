#include "driver/Commands.h"
#include "driver/Sources.h"
#include "report/Text.h"

#include <llvm/Support/raw_ostream.h>

namespace looplift::driver {

int reportCommand(const Settings &settings) {
  const Translation translation = translateNamed(settings, namedSources(settings));
  if (settings.dump.empty())
    llvm::outs() << report::asText(translation.findings);
  return 0;
}

std::string reportForFile(const Settings & /*settings*/, const ir::Findings &findings) {
  return report::asText(findings);
}

} // namespace looplift::driver
