// Signals that land inside the runtime, and floating-point traps.
#include "fixture.h"
#include "support/files.h"

#include <cfenv>
#include <cfloat>
#include <csetjmp>
#include <csignal>
#include <thread>
#include <unistd.h>

namespace sites {
namespace {

using looplift::Entry;

class Signals : public RuntimeTest {
protected:
  Signals() { calls = 0; }
  ~Signals() override { std::signal(SIGUSR1, SIG_DFL); }

  static void count(int /*signal*/) { calls += Entry::isInside() ? 100 : 1; }

  /// Raises the signal in the middle of a launch.
  void interruptLaunch() {
    looplift::Launch launch(site);
    launch.weigh({});
    raise(SIGUSR1);
    EXPECT_EQ(calls, 0);
  }

  static inline std::atomic<int> calls;
};

TEST_F(Signals, AHandlerWaitsForTheLaunchToEnd) {
  std::signal(SIGUSR1, count);
  interruptLaunch();
  EXPECT_EQ(calls, 1);
  raise(SIGUSR1);
  EXPECT_EQ(calls, 2);
}

TEST_F(Signals, AHandlerForOneDeliveryRunsOnce) {
  struct sigaction action{};
  action.sa_handler = count;
  action.sa_flags = SA_RESETHAND | SA_NODEFER;
  sigaction(SIGUSR1, &action, nullptr);
  interruptLaunch();
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(std::signal(SIGUSR1, SIG_IGN), SIG_DFL);
}

TEST_F(Signals, QueuedSignalsKeepTheirValuesAndTheirOrder) {
  struct sigaction action{};
  action.sa_sigaction = [](int, siginfo_t *info, void *) {
    calls = 10 * calls + info->si_value.sival_int;
  };
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGRTMIN, &action, nullptr);
  {
    const Entry entry;
    for (const int value : {1, 2, 3})
      pthread_sigqueue(pthread_self(), SIGRTMIN, {value});
    EXPECT_EQ(calls, 0);
  }
  EXPECT_EQ(calls, 123);
}

TEST_F(Signals, TheProgramFindsItsOwnHandler) {
  std::signal(SIGUSR1, count);
  struct sigaction found{};
  sigaction(SIGUSR1, nullptr, &found);
  EXPECT_EQ(found.sa_handler, count);
  EXPECT_EQ(found.sa_flags & SA_SIGINFO, 0);
  EXPECT_EQ(std::signal(SIGUSR1, SIG_IGN), count);
}

TEST_F(Signals, AHandlerMayJumpOutOfALaunch) {
  static sigjmp_buf back;
  const Sweep loops{{allocate(10)}, 0, 0, {0, 9}};
  run(loops);
  std::signal(SIGUSR1, [](int) {
    looplift_abandon_scopes();
    siglongjmp(back, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
  });
  if (sigsetjmp(back, 1) == 0) // NOLINT(modernize-avoid-setjmp-longjmp)
    interruptLaunch();
  EXPECT_FALSE(Entry::isInside());
  EXPECT_TRUE(arena == model);
}

TEST_F(Signals, AReportIsWrittenWholeThroughThem) {
  struct sigaction action{};
  action.sa_handler = count;
  sigaction(SIGUSR1, &action, nullptr);
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::string report(1 << 18, 'x');
  std::size_t received = 0;
  std::thread reader([&, writer = pthread_self()] {
    std::array<char, 4096> part;
    for (ssize_t size = 0; (size = read(ends[0], part.data(), part.size())) > 0; received += size) {
      pthread_kill(writer, SIGUSR1);
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  });
  EXPECT_TRUE(looplift::writeAll(ends[1], report));
  close(ends[1]);
  reader.join();
  close(ends[0]);
  EXPECT_EQ(received, report.size());
}

using Traps = RuntimeTest;

TEST_F(Traps, KeepNestsOnTheHostAndAreNotSetOffByForecasts) {
  Sweep loops{{allocate(10)}, 0, 0, {0, 9}};
  ASSERT_TRUE(run(loops));
  constexpr int traps = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW;
  std::feclearexcept(traps);
  if (feenableexcept(traps) < 0)
    GTEST_SKIP() << "this processor has no traps";
  settings.offload = looplift::Offload::Auto;
  loops.work = {DBL_MAX, 1, DBL_MAX, DBL_MAX, false};
  for (const double error : {DBL_MAX, 1e300, 1.0}) {
    looplift_approach(0, 1, looplift_lower, 1e-20);
    looplift_approach(0, 1, looplift_upper, error);
    EXPECT_FALSE(run(loops));
  }
  EXPECT_TRUE(Entry::programTraps());
  fedisableexcept(traps);
  EXPECT_EQ(hostReason(), "floating-point-traps");
  expectAllCurrent();
}

} // namespace
} // namespace sites
