// Recognises a program with no use for a GPU, such as an interpreter or a compressor.
//   for (i = 0; i < length; i++) buffer[i] = tolower(text[i]);
// Any large program has a few loops like this one that could be moved. They would never pay for a
// launch, while their guards would slow all the rest, and so would compiling it a second time.
#pragma once

#include "sites/Sites.h"

#include <optional>

namespace looplift::sites {

/// Set if the program has many nests, most stay on the host, and none of the others computes in
/// floating point or has threads over two loops. Never set under --only.
std::optional<ir::Refusal> findNothingToGain(const Sites &sites, const ir::Options &options);

} // namespace looplift::sites
