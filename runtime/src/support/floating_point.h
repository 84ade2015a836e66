// The floating-point mode of the calling thread, which a GPU does not follow.
//   feenableexcept(FE_OVERFLOW);       // must stop the program at its own overflow, and no other
#ifndef LOOPLIFT_SUPPORT_FLOATING_POINT_H
#define LOOPLIFT_SUPPORT_FLOATING_POINT_H

#include <cfenv>

namespace looplift {

#ifdef __x86_64__

/// In MXCSR, a bit that is set turns its trap off.
constexpr unsigned trapMasks = 0x1F80;

inline unsigned enabledTraps() { return ~__builtin_ia32_stmxcsr() & trapMasks; }
inline void disableTraps(unsigned traps) {
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | traps);
}
inline void enableTraps(unsigned traps) {
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~traps);
}

/// The device always rounds to nearest, and keeps denormals.
inline bool roundsAsDevice() {
  constexpr unsigned roundingAndFlushing = 0xE040;
  return (__builtin_ia32_stmxcsr() & roundingAndFlushing) == 0;
}

#else

inline unsigned enabledTraps() { return fegetexcept(); }
inline void disableTraps(unsigned traps) { fedisableexcept(traps); }
inline void enableTraps(unsigned traps) { feenableexcept(traps); }

inline bool roundsAsDevice() {
  const volatile float least = 0x1p-149F;
  return std::fegetround() == FE_TONEAREST && least + least != 0;
}

#endif

} // namespace looplift

#endif
