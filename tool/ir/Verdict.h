// What became of each nest: all that the reports know of a translation.
#pragma once

#include "ir/Refusal.h"

#include <optional>
#include <string>
#include <vector>

namespace looplift::ir {

/// Host loops that only enclose sites have no verdict.
struct Verdict {
  Location where;
  unsigned endLine = 0;
  std::string function;
  /// Set if it stays on the host.
  std::optional<Refusal> refusal;
  /// "threads over i, j, k; sum into 'mass'"
  std::string mapping;
  /// The launch function of the largest site that holds it. Nests that share one are fused.
  std::string site;
  /// The kernels that run it there.
  std::vector<std::string> kernels;
  /// Its loops, those round it and those round calls of its function: a guess at its cost.
  unsigned depth = 0;
  /// Operations an iteration.
  unsigned operations = 0;
  /// False for a loop that only prints, reads or allocates, so that nothing is lost on the host.
  bool computes = true;
  /// False if no call leads to its function from `main`.
  bool isReached = true;
  /// It is no nest, but a call to BLAS or FFTW.
  bool isCall = false;
};

/// A place where host code may force data back from the device.
struct CopyPoint {
  Location where;
  std::string cause;  ///< "'render' is unseen code"
  std::string remedy; ///< "describe it with --effects: ..."
  bool everything = false;
  bool inLoop = false;
};

struct UnseenInput {
  std::string file;
  std::string why;
};

struct Kernel {
  std::string name;
  std::string text;
};

struct Findings {
  std::vector<Verdict> nests;
  std::vector<CopyPoint> copies;
  std::vector<UnseenInput> unseen;
  std::vector<Kernel> kernels;
};

} // namespace looplift::ir
