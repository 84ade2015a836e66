// Writes a phase that rides on the kernel before it (plan/Riders.h), as a struct that holds its
// parameters. The kernel ends:
//   if (rider.aboard && isLastToEnd()) rider();
#pragma once

#include "codegen/Parameters.h"

namespace looplift::codegen {

struct RiderCode {
  std::string text;
  /// The members after `aboard`, each with a comma before it.
  std::string passed;
};

RiderCode writeRider(const Setting &setting);

} // namespace looplift::codegen
