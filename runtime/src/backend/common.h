// What both back ends do in the same way.
#ifndef LOOPLIFT_BACKEND_COMMON_H
#define LOOPLIFT_BACKEND_COMMON_H

#include <cstddef>
#include <string>

namespace looplift::backend {

/// Stores nothing if the bytes are equal already.
void storeIfDifferent(char *host, const char *now, std::size_t size);
/// Stores each byte of `now` that differs from `before`, and touches no other.
void storeChanges(char *host, const char *now, const char *before, std::size_t size);

/// `work` queues operations that have been held back. A back end calls catchUp() before any other,
/// which does that work once.
void postpone(void (*work)());
void catchUp();

/// To load kernels is part of the device's start, though it happens at their first launch.
void noteLoading(double seconds);
double secondsLoading();

/// How often a graph has stood in for launches: see batches.h.
void noteReplay();
long replays();

/// Names the site that launches next, and says that the device has finished all that went before.
void noteLaunching(const char *site);
void noteIdle();
/// Ends the program, naming the sites that can have caused the fault.
[[noreturn]] void fault(const std::string &what);

} // namespace looplift::backend

#endif
