// A host and a slow GPU with a clock of their own, for programs that are only lists of times. The
// GPU does `double` at 1/64 of its rate, copies at 6 GB/s, and works through a queue.
#ifndef LOOPLIFT_TESTS_RUNTIME_MOCK_MACHINE_H
#define LOOPLIFT_TESTS_RUNTIME_MOCK_MACHINE_H

#include "cost/timed_choice.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <utility>

namespace mock {

using looplift::Side;
using looplift::Site;

struct Field {
  double bytes;
  bool onHost = true;
  bool onDevice = false;
};

/// A nest that updates one field.
struct Nest {
  Field *field;
  looplift::Work work;
  /// Seconds on the host.
  double onHost;
  /// Seconds on the device, if its operations do not tell.
  std::optional<double> onDevice = {};
  /// What every attempt to launch it takes the host, and whether that is in vain.
  double inspection = 0;
  bool fails = false;
  Site site{Site::Single, {"mock.c", 1, 1}};
  int hostRuns = 0;
  int unheardRuns = 0;
  int deviceRuns = 0;
  /// It takes so many lists in turn, and the first launch with each takes the host so long.
  std::size_t lists = 0;
  double firstInspection = 0;
  std::size_t inspections = 0;
  /// What its first launch takes to learn its capacities.
  double learning = 0;
};

class Machine {
public:
  static constexpr double startUp = 0.4;

  Machine() { time = 0; }
  Machine(const Machine &) = delete;
  Machine &operator=(const Machine &) = delete;
  ~Machine() { choice.reset(); }

  /// `within` stands for the text of an enclosing site.
  void run(Nest &nest, const std::function<void()> &within = {}) {
    if (resident.empty() && time < restEnds && !within) {
      ++nest.unheardRuns;
      ++nest.hostRuns;
      pass(nest.onHost);
      return;
    }
    const int token = looplift_site_depth;
    const Side side = choice.weigh(nest.site, nest.work, readyAt && time >= *readyAt);
    endLostTrial();
    if (const std::optional<double> rest = choice.takeRest())
      restEnds = time + *rest;
    if (side == Side::Device || choice.wantsDevice())
      readyAt = readyAt.value_or(time + startUp);
    if ((side == Side::Device || (side == Side::WithData && nest.field->onDevice)) && launch(nest))
      return;
    if (!within)
      fetch(*nest.field);
    choice.noteDeclined();
    ++nest.hostRuns;
    if (within)
      within();
    else
      pass(nest.onHost);
    looplift_site_depth = token;
    choice.noteEnd(token);
  }

  /// Host code that changes a field. Its guards make it so much slower while anything is resident.
  void change(Field &field, double seconds, double slowdown = 1) {
    constexpr int guards = 100;
    choice.beginService();
    fetch(field);
    choice.endService();
    endLostTrial();
    for (int guard = 0; guard < guards; ++guard) {
      const bool guarded = !resident.empty();
      pass(seconds / guards);
      if (!guarded || slowdown == 1)
        continue;
      time += (slowdown - 1) * seconds / guards;
      choice.noteBusy();
      endLostTrial();
    }
  }

  /// Host code that needs no guards.
  void pass(double seconds) {
    time += seconds;
    plain += seconds;
  }

  /// for (n = 0; n < trips; n++) step();
  void loop(int trips, const std::function<void()> &step) {
    for (int trip = 0; trip <= trips; ++trip) {
      choice.foresight.report(0, 1, looplift_counter, trip);
      choice.foresight.report(0, 1, looplift_upper, trips);
      if (trip < trips)
        step();
    }
  }

  /// The run's time, were it to end now.
  [[nodiscard]] double seconds() const { return std::max({time, busyUntil, readyAt.value_or(0)}); }
  [[nodiscard]] bool hasStartedDevice() const { return readyAt.has_value(); }

  looplift::TimedChoice choice{[] { return time; }};
  /// The plain build's time.
  double plain = 0;
  /// Other processes make the device so much slower.
  double contention = 1;

private:
  static constexpr double copiedByte = 1 / 6e9;
  static constexpr double launchTime = 4e-6;

  static double kernelTime(const looplift::Work &work) {
    constexpr double doubleRate = 2.5e11;
    constexpr double threadRate = 1e8;
    constexpr double memoryRate = 2.5e11;
    return std::max(work.operations / std::min(doubleRate, work.threads * threadRate),
                    work.bytes / memoryRate);
  }

  void wait() const { time = std::max(time, busyUntil); }

  void fetch(Field &field) {
    if (!std::exchange(field.onHost, true)) {
      wait();
      time += field.bytes * copiedByte;
    }
    field.onDevice = false;
  }

  void endLostTrial() {
    if (!choice.givesUp())
      return;
    for (Field *field : std::exchange(resident, {}))
      fetch(*field);
    choice.noteReturned();
  }

  bool launch(Nest &nest) {
    time = std::max(time, *readyAt);
    const bool timed = choice.timesAttempt();
    if (timed)
      wait();
    choice.noteAttempt();
    time += nest.inspection;
    if (nest.fails)
      return false;
    if (nest.learning > 0) {
      time += std::exchange(nest.learning, 0);
      choice.noteLearned();
    }
    if (nest.inspections < nest.lists) {
      ++nest.inspections;
      time += nest.firstInspection;
    }
    Field &field = *nest.field;
    if (!std::exchange(field.onDevice, true)) {
      wait();
      time += field.bytes * copiedByte;
    }
    resident.insert(&field);
    choice.noteSupplied(std::exchange(field.onHost, false) ? 0 : field.bytes);
    time += launchTime;
    busyUntil =
        std::max(time, busyUntil) + (contention * nest.onDevice.value_or(kernelTime(nest.work)));
    if (timed)
      wait();
    choice.noteKept(0, nest.inspections);
    choice.noteLaunched();
    plain += nest.onHost;
    ++nest.deviceRuns;
    return true;
  }

  static inline double time = 0;
  double busyUntil = 0;
  double restEnds = 0;
  std::optional<double> readyAt;
  std::set<Field *> resident;
};

} // namespace mock

#endif
