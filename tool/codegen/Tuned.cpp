#include "codegen/Tuned.h"

#include "codegen/StagedKernel.h"
#include "codegen/TiledKernel.h"

namespace looplift::codegen {

std::vector<Tuned> writeTuned(const Setting &setting, const General &general,
                              const std::optional<Rider> &rider) {
  std::vector<Tuned> all;
  if (setting.phase.staging)
    all.push_back(writeStagedKernel(setting, general, *setting.phase.staging));
  if (setting.phase.tuning)
    for (const plan::Tiling &tiling : setting.phase.tuning->tilings)
      all.push_back(writeTiled(setting, tiling, rider));
  return all;
}

} // namespace looplift::codegen
