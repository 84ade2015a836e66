#include "host/process.h"

#include "host/ownership.h"
#include "host/scopes.h"
#include "host/signals.h"
#include "host/stacks.h"
#include "host/tokens.h"
#include "looplift/host/host.h"
#include "memory/sharing.h"
#include "observe/reports.h"
#include "observe/statistics.h"
#include "support/entry.h"
#include "support/message.h"
#include "support/parallel.h"
#include "support/settings.h"

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

int looplift_resident = 0;
int looplift_observing = 0;

namespace looplift {
namespace {

enum class Stage : std::uint8_t { Idle, Starting, Ready, Gone };

struct Device {
  std::thread starter;
  std::atomic<bool> tried = false;
  backend::Started started;

  void start(backend::Hurry hurry) {
    const BlockedSignals blocked;
    started = backend::start(settings.device, settings.localRank, hurry);
    tried = true;
  }
  void join() {
    if (starter.joinable())
      starter.join();
  }
};

std::atomic<Stage> stage = Stage::Idle;
/// This is a forked child, and the device or the runtime's state is its parent's.
bool forked = false;
/// Whether the child of the present fork may start a device of its own.
constinit thread_local bool childStartsAfresh = false;
int threadsThatLaunch = 0;
/// From 1, in the order of their first launches.
constinit thread_local int threadNumber = 0;

/// The driver crashes if the process exits while it starts. The destructors of a thread's locals
/// run before every exit handler.
struct JoinAtExit {
  JoinAtExit() = default;
  JoinAtExit(const JoinAtExit &) = delete;
  JoinAtExit &operator=(const JoinAtExit &) = delete;
  ~JoinAtExit() {
    const Entry entry;
    if (!forked)
      instance<Device>().join();
  }
};

void joinWhenThisThreadEnds() { thread_local const JoinAtExit join; }

/// Registered after CUDA's own handlers, so it runs before them.
void stopDevice() {
  // A handler that could not wait has called `exit`, and the mirrors may be half changed.
  if (Entry::isInside())
    looplift_resident = 0;
  const Entry entry;
  returnAllToHost("the program's exit");
  stage = Stage::Gone;
}

/// The folder has a link for each thread, and two more. A signal handler may fork, so this does not
/// allocate.
bool hasOneThread() {
  const int error = errno;
  struct stat tasks{};
  const bool one =
      syscall(SYS_newfstatat, AT_FDCWD, "/proc/self/task", &tasks, 0) == 0 && tasks.st_nlink == 3;
  errno = error;
  return one;
}

/// CUDA does not survive a fork, and another thread might leave a lock held, or be starting it.
void prepareFork() {
  childStartsAfresh = stage == Stage::Idle && !Entry::isInside() && hasOneThread();
}

void enterChild() {
  noteFork();
  if (childStartsAfresh)
    return;
  Entry::unlockAfterFork();
  forked = true;
  stage = Stage::Gone;
  looplift_resident = 0;
}

/// The program's own constructors come after this one, and before startRuntime().
__attribute__((constructor(101))) void precedeProgram() {
  const Entry entry;
  interceptSignalHandlers();
  interceptStrtok();
}

__attribute__((constructor)) void startRuntime() {
  const Entry entry;
  const Settings early = std::exchange(settings, readSettings());
  settings.threaded = early.threaded;
  settings.allShared = early.allShared;
  settings.testsExceptions = ownCodeImports({"fetestexcept", "fegetexceptflag"});
  if (backend::isEmulator && settings.offload == Offload::Auto && settings.randomClock == 0)
    settings.offload = Offload::Always;
  looplift_observing = settings.check || settings.profile ? 1 : 0;
  noteFirstThread();
  joinWhenThisThreadEnds();
  pthread_atfork(prepareFork, nullptr, enterChild);
  beginReports();
}

__attribute__((destructor)) void endRuntime() {
  const Entry entry;
  if (forked)
    return;
  instance<Device>().join();
  stage = Stage::Gone;
  writeReports();
}

} // namespace

bool deviceIsGone() { return stage.load(std::memory_order_relaxed) == Stage::Gone; }

bool deviceHasStarted() {
  const Stage reached = stage.load(std::memory_order_relaxed);
  return reached == Stage::Starting ? instance<Device>().tried || !blocksHaveSizes()
                                    : reached != Stage::Idle;
}

void startDeviceSoon() {
  if (stage.load(std::memory_order_relaxed) != Stage::Idle)
    return;
  const Entry entry;
  if (stage != Stage::Idle)
    return;
  stage = Stage::Starting;
  if (!blocksHaveSizes())
    return;
  joinWhenThisThreadEnds();
  followOwnership();
  instance<Device>().starter = startHelper([] { instance<Device>().start(backend::Hurry::None); });
}

bool awaitDevice() {
  if (stage.load(std::memory_order_acquire) == Stage::Ready)
    return true;
  const Entry entry;
  if (stage == Stage::Ready || stage == Stage::Gone)
    return stage == Stage::Ready;
  if (!blocksHaveSizes()) {
    giveUpDevice("its driver would call the program's own malloc");
    return false;
  }
  auto &device = instance<Device>();
  device.join();
  followOwnership();
  if (!device.tried)
    device.start(backend::Hurry::Awaited);
  if (!device.started.usable) {
    giveUpDevice(device.started.text);
    return false;
  }
  instance<Statistics>().device = &device.started;
  std::atexit(stopDevice);
  stage = Stage::Ready;
  return true;
}

void giveUpDevice(const std::string &why) {
  if (settings.requireDevice)
    die("LOOPLIFT_OFFLOAD is require, but no GPU is usable: " + why);
  say("no GPU is usable (" + why + "), so the loops run on the host");
  stage = Stage::Gone;
}

const backend::Started *startedDevice() {
  const auto &device = instance<Device>();
  return !device.starter.joinable() && device.started.usable ? &device.started : nullptr;
}

void expectThreads() {
  const std::atomic_ref<bool> threaded(settings.threaded);
  if (threaded)
    return;
  const Entry entry;
  returnAllToHost("the start of a thread");
  threaded = true;
}

int launchingThread() {
  if (threadNumber == 0)
    threadNumber = ++threadsThatLaunch;
  if (threadNumber > 1)
    expectThreads();
  return settings.threaded ? threadNumber : 0;
}

bool launchesAlone() { return threadNumber == 1 && !std::atomic_ref<bool>(settings.threaded); }

void shareAll() {
  const std::atomic_ref<bool> allShared(settings.allShared);
  if (allShared)
    return;
  const Entry entry;
  returnAllToHost("sharing all memory with unseen code");
  Sharing::reconsider();
  allShared = true;
}

} // namespace looplift

void looplift_threads_ahead() {
  if (!looplift::Entry::isInside())
    looplift::expectThreads();
}

void looplift_share_all() {
  if (!looplift::Entry::isInside())
    looplift::shareAll();
}
