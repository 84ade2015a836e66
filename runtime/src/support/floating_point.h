// The floating-point mode of the calling thread, which a GPU does not follow.
//   feenableexcept(FE_OVERFLOW);       // must stop the program at its own overflow, and no other
#ifndef LOOPLIFT_SUPPORT_FLOATING_POINT_H
#define LOOPLIFT_SUPPORT_FLOATING_POINT_H

#include <cerrno>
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

constexpr unsigned roundingBits = 0x6000;
constexpr unsigned flushToZero = 0x8000;
constexpr unsigned denormalsAreZero = 0x40;

/// Which of those two are on.
inline unsigned flushingModes() {
  return __builtin_ia32_stmxcsr() & (flushToZero | denormalsAreZero);
}
inline void setFlushingModes(unsigned modes) {
  __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~(flushToZero | denormalsAreZero)) | modes);
}

/// The device always rounds to nearest, and keeps denormals unless its kernels flush them.
inline bool roundsAsDevice(bool kernelsFlush) {
  const unsigned flushing = kernelsFlush ? 0 : flushToZero | denormalsAreZero;
  return (__builtin_ia32_stmxcsr() & (roundingBits | flushing)) == 0;
}

#else

inline unsigned enabledTraps() { return fegetexcept(); }
inline void disableTraps(unsigned traps) { fedisableexcept(traps); }
inline void enableTraps(unsigned traps) { feenableexcept(traps); }

// Kernels follow only x86's way of flushing.
constexpr unsigned flushToZero = 0;
constexpr unsigned denormalsAreZero = 0;
inline unsigned flushingModes() { return 0; }
inline void setFlushingModes(unsigned /*modes*/) {}

inline bool roundsAsDevice(bool /*kernelsFlush*/) {
  const volatile float least = 0x1p-149F;
  return std::fegetround() == FE_TONEAREST && least + least != 0;
}

#endif

/// Rounds to nearest, without traps, and leaves the program's mode, flags and errno as they were.
class DefaultEnvironment {
public:
  DefaultEnvironment() {
    std::fegetenv(&environment);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultEnvironment() {
    std::fesetenv(&environment);
    errno = error;
  }

private:
  int error = errno;
  std::fenv_t environment{};
};

} // namespace looplift

#endif
