// An unseen library costs only the arrays that it could reach.
//   lib_attach(h, probe);     exposes the block of `probe`, until that is freed
//   lib_step(h);              all that is exposed returns to the host, and the rest stays
// That needs a proof that each way into the program's memory is an argument with a guard. Without
// one, every array returns.
#pragma once

#include "guards/Summaries.h"

namespace looplift::guards {

enum class Exposure : std::uint8_t {
  None,  ///< Libraries reach nothing that can be mirrored.
  Named, ///< Only what guards expose.
  Everything,
};

Exposure findExposure(const Context &context, const Summaries &summaries,
                      const std::vector<bool> &unguarded);

/// What a call needs, whether or not anything is resident, if the exposure is Named.
std::vector<Guard> exposuresOf(const ir::HostCall &call, const Context &context);

} // namespace looplift::guards
