#include "emit/Tuned.h"

#include "emit/StagedKernel.h"

namespace looplift::emit {

std::vector<Tuned> writeTuned(const Setting &setting) {
  std::vector<Tuned> all;
  if (setting.phase.staging)
    all.push_back(writeStagedKernel(setting, *setting.phase.staging));
  return all;
}

} // namespace looplift::emit
