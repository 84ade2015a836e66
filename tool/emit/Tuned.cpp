#include "emit/Tuned.h"

namespace looplift::emit {

std::vector<Tuned> writeTuned(const Setting &setting) {
  std::vector<Tuned> all;
  (void)setting;
  return all;
}

} // namespace looplift::emit
