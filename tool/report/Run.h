// The figures that a translated program wrote under LOOPLIFT_STATS, and where its time went.
// Times and a nest's bytes are there only if it also ran under LOOPLIFT_PROFILE=1.
#pragma once

#include "ir/Verdict.h"

#include <llvm/Support/Error.h>

#include <cstdint>
#include <string>
#include <vector>

namespace looplift::report {

/// One line of the ranking. Fused nests share a launch, and so a line.
struct Expense {
  enum class Kind : std::uint8_t { Device, Host, Copy };
  Kind kind = Kind::Device;
  /// Of its first nest, or of the code that caused the copies. May be empty.
  ir::Location where;
  /// "474 nests, fused", the reason for staying on the host, or the cause of the copies.
  std::string detail;
  std::int64_t runs = 0;
  double seconds = 0;
  double bytes = 0;
  /// Iterations on the device, in all its runs.
  double threads = 0;
};

std::string_view nameOf(Expense::Kind kind);

struct NestFigures {
  ir::Location where;
  std::int64_t deviceRuns = 0;
  std::int64_t hostRuns = 0;
  std::int64_t threads = 0;
  std::string hostReason;
  double seconds = 0;
  double deviceSeconds = 0;
  double bytes = 0;
};

struct CopyFigures {
  std::string cause;
  std::vector<std::string> arrays;
  std::int64_t count = 0;
  double bytesToDevice = 0;
  double bytesToHost = 0;
  double seconds = 0;
};

struct Run {
  std::string device;
  std::int64_t launches = 0;
  double bytesToDevice = 0;
  double bytesToHost = 0;
  /// In bytes a second, or 0 if unknown.
  double bandwidth = 0;
  std::vector<NestFigures> nests;
  std::vector<CopyFigures> copies;
  /// The longest first. Without times, the copies by their bytes and then the nests by their work.
  std::vector<Expense> ranking;

  [[nodiscard]] bool isTimed() const;
  /// Null if that nest never ran.
  [[nodiscard]] const NestFigures *figuresOf(const ir::Verdict &nest) const;
};

llvm::Expected<Run> parseRun(llvm::StringRef json);

/// Renames the run's places as the findings do, since a build may have spelt a path otherwise, and
/// fills in the ranking. Returns the number of its nests that the findings lack.
std::size_t matchRun(Run &run, const ir::Findings &findings);

} // namespace looplift::report
