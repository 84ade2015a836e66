// What one call to unguarded code needs: guards on its arguments where they show what it touches,
// and otherwise all of the host's memory.
//   fwrite(u[k], 4, n, f)     one range, which three wrapped arguments give between them
//   history.push_back(x)      the vector and its elements
//   render(scene)             everything
#pragma once

#include "guards/Summaries.h"

namespace looplift::guards {

/// What must be current when no guard can name the bytes.
enum class Blanket : std::uint8_t { None, ReadAll, Unseen };

Blanket blanketFor(std::optional<Mode> mode);

struct CallGuards {
  std::vector<Guard> guards;
  /// How many of them last until the call has returned.
  unsigned held = 0;
  bool hasRanges = false;
  /// The definition of the function that its guard of the kind Formulas names.
  std::string formulas;
  Blanket blanket = Blanket::None;
  Traits traits = Traits::None;
  std::string culprit;
};

/// Gives each range of each call a number, the same in every instantiation of its text.
using RangeNumbers = std::map<std::vector<Guard>, std::size_t>;

struct CallSetting {
  /// Something may be resident. If not, only ranges that the library keeps matter.
  bool warm = false;
  /// A launch may come between an argument's guard and the call.
  bool launches = false;
  /// Its statement makes no later call, which might read what this one leaves.
  bool alone = true;
  /// The call itself may reach a launch.
  bool callsBack = false;
};

CallGuards guardCall(const ir::HostCall &call, CallSetting setting, const Context &context,
                     const Summaries &summaries, RangeNumbers &numbers);

/// The guard on one object, which lasts to the end of the expression if it is `held`.
Guard guardObject(const ir::Handle &handle, Mode mode, bool held);

} // namespace looplift::guards
