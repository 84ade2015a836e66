#include "driver/Commands.h"
#include "driver/Sources.h"
#include "report/Text.h"

#include <llvm/Support/raw_ostream.h>

namespace looplift::driver {

int reportCommand(const Settings &settings) {
  const Translation translation = translateNamed(settings, namedUnits(settings));
  if (settings.dump.empty())
    llvm::outs() << report::asText(translation.findings);
  return 0;
}

} // namespace looplift::driver
