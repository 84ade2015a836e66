// Why a site ran on the host, as `host_reason` in the statistics. docs/reasons.md explains each.
#ifndef LOOPLIFT_LAUNCH_REASONS_H
#define LOOPLIFT_LAUNCH_REASONS_H

namespace looplift::reason {

inline constexpr const char *switchedOff = "switched-off";
inline constexpr const char *noDevice = "no-device";
inline constexpr const char *outsideScope = "outside-scope";
inline constexpr const char *inTeam = "in-team";
inline constexpr const char *roundingMode = "rounding-mode";
inline constexpr const char *otherLibm = "other-libm";
inline constexpr const char *otherGenerator = "other-generator";
inline constexpr const char *traps = "floating-point-traps";
inline constexpr const char *tooSmall = "too-small";
inline constexpr const char *slowerOnDevice = "slower-on-device";
inline constexpr const char *dataOnHost = "data-on-host";
inline constexpr const char *overlap = "overlap";
inline constexpr const char *repeatedCells = "repeated-cells";
inline constexpr const char *nullPointer = "null-pointer";
inline constexpr const char *unknownExtent = "unknown-extent";
inline constexpr const char *deviceMemory = "device-memory";
inline constexpr const char *raggedSum = "ragged-sum";
inline constexpr const char *noLibrary = "no-library";
inline constexpr const char *unusualCall = "unusual-call";
inline constexpr const char *abandoned = "abandoned";

} // namespace looplift::reason

#endif
