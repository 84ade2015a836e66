#include "driver/Pipeline.h"

namespace looplift::driver {

Translation translate(const Request &request) {
  Translation translation;
  translation.errors.resize(request.sources.size());
  translation.hostSources.resize(request.sources.size());
  translation.findings.unseen = request.unseen;
  return translation;
}

} // namespace looplift::driver
