// The runtime's life within the process: its start, the device's, threads, forks and the exit.
#ifndef LOOPLIFT_HOST_PROCESS_H
#define LOOPLIFT_HOST_PROCESS_H

#include "backend/backend.h"

namespace looplift {

/// There is none, it cannot run the kernels, the process is ending, or a fork has left it behind.
bool deviceIsGone();
/// Starts the device in the background.
void startDeviceSoon();
/// Whether awaitDevice() would answer at once.
bool deviceHasStarted();
/// Waits for the device. If there is none, says so once.
bool awaitDevice();
/// Says why, and keeps later sites on the host. What is mirrored can still be fetched.
void giveUpDevice(const std::string &why);
/// Null until the device has started. Needs the runtime's lock.
const backend::Started *startedDevice();

/// From now on each thread has mirrors of its own, and writes back only what its kernels change.
void expectThreads();
/// Zero while one thread does all launches. Needs the runtime's lock.
int launchingThread();
/// Whether this thread has made all launches, and no other is expected.
bool launchesAlone();
/// As looplift_share_all().
void shareAll();

} // namespace looplift

#endif
