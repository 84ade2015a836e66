// Hands short kernels that keep repeating to the device as one graph, for which the host pays once.
//   for (n...) { updateH(); updateE(); e[source] += pulse(n); }      eight steps a graph
// Launches are held until the graph is full, and those with other arguments than last time update
// it. Anything else that is asked of the device makes them one by one first. A graph is kept only
// if it is timed to be quicker, and only for kernels so short that all it holds take half a
// millisecond: no more than that can be left waiting while the host does work of its own.
#ifndef LOOPLIFT_BACKEND_BATCHES_H
#define LOOPLIFT_BACKEND_BATCHES_H

#include "backend/saved_call.h"

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>

namespace looplift::backend {

/// A device's queue of work, with one graph and one stopwatch.
class Queue {
public:
  virtual ~Queue() = default;

  virtual void launch(const KernelCall &call) = 0;
  /// Replaces the graph by one that makes these calls in turn. False if it cannot.
  virtual bool build(std::span<const SavedCall> calls) = 0;
  virtual void update(std::size_t node, const KernelCall &call) = 0;
  virtual void replay() = 0;

  virtual void startWatch() = 0;
  virtual void stopWatch() = 0;
  /// The seconds between those two, on the side that took longer. None until the device is there.
  virtual std::optional<double> readWatch() = 0;
};

class Batches {
public:
  static constexpr std::size_t mostNodes = 48;

  explicit Batches(Queue &queue) : queue(queue) {}

  void launch(const KernelCall &call);
  /// Before any other work for the device. A second call in a row stores nothing.
  void interrupt();

private:
  enum class Stage : std::uint8_t {
    Pausing,
    Recording,
    /// Until the watch has been read.
    Recorded,
    /// From here on there is a graph.
    Trying,
    Tried,
    Kept
  };

  void observe(const KernelCall &call);
  void chooseNodes();
  bool hold(const KernelCall &call);
  void release();
  void replay();
  void pause();

  Queue &queue;
  Stage stage = Stage::Pausing;
  /// Launches since the last interruption, and between that and the one before.
  std::size_t run = 0;
  std::size_t lastRun = 0;
  /// In launches: what is left of a pause, or how many may yet pass the graph by.
  std::int64_t credit = 512;
  std::int64_t nextPause = 512;
  /// The recording, and then the graph's nodes.
  std::vector<SavedCall> calls;
  std::size_t held = 0;
  std::bitset<mostNodes> outdated;
  /// Of a launch by itself.
  double plainSeconds = 0;
  /// The launches in graphs since the watch was started, if it has been.
  std::optional<std::size_t> timed;
};

} // namespace looplift::backend

#endif
