// What a report says, in whichever format: the findings as sentences, in the order of their cost.
//   for (t...) { step(u); fft(u); }   // the copy for 'fft' comes before a refused set-up loop
// A run's times decide the order. Without them it is a guess from the depth of the loops.
#pragma once

#include "report/Report.h"

#include <cstdint>
#include <string>
#include <vector>

namespace looplift::report {

struct Remark {
  enum class Kind : std::uint8_t { Device, Host, Copy, Unseen };
  Kind kind = Kind::Device;
  /// A name that `looplift explain` knows.
  std::string rule;
  /// Has no line for an unseen input.
  ir::Location where;
  unsigned endLine = 0;
  std::string message;
  /// Has no line unless the cause lies elsewhere.
  ir::Location cause;
  std::string remedy;
  /// What a run showed: "in the run: 200 times, 1.2 s".
  std::string measured;
  /// A loop that only prints, reads or allocates, and that no run has shown to take time.
  bool harmless = false;
  /// A copy point that no loop repeats, as far as is known.
  bool rare = false;
};

std::string_view nameOf(Remark::Kind kind);

/// Refusals, copy points and unseen inputs, the costliest first.
std::vector<Remark> problemsOf(const Report &report);

/// The nests on the device, in the order of the source. Alike nests of a function share a remark
/// where there are more than `mostAlike` of them.
std::vector<Remark> successesOf(const ir::Findings &findings, std::size_t mostAlike);

/// "479 of 480 nests run on the device, ..."
std::string summaryOf(const ir::Findings &findings);

/// "1 kernel", "2 kernels"
std::string counted(std::size_t count, std::string_view noun);
/// "1.25 GB"
std::string inBytes(double bytes);

} // namespace looplift::report
