// Guesses how far the subscripts reach that no interval bounds, and learns from wrong guesses.
//   v[p] += field[(int)(x[p] / dx)];       // all of the block that `field` starts
// Threads test their cells against the guess (device/window.h), so nothing rests on it.
#ifndef LOOPLIFT_LAUNCH_GUESSES_H
#define LOOPLIFT_LAUNCH_GUESSES_H

#include "launch/arrays.h"

namespace looplift {

class Guesses {
public:
  /// Finds the arrays that have Guessed touches.
  void gather(const Arrays &arrays);
  void clear() { guessing.clear(); }
  [[nodiscard]] bool any() const { return !guessing.empty(); }
  [[nodiscard]] bool anyStores() const;
  [[nodiscard]] bool areFlat() const;
  /// Before the arrays are resolved: turns their Guessed touches into Possible ones. A first guess
  /// takes in no more bytes than about `bytes`.
  void apply(double bytes);
  /// After they are: the kernels' windows, and memory for their misses. False if that is short.
  bool present();
  /// For footprints that cannot be had: makes some guess smaller. False if none can be.
  bool narrow(const Arrays &arrays, std::span<const HostValue> values);
  /// Once the kernels have ended.
  [[nodiscard]] bool haveMissed() const { return any() && *missed != 0; }
  /// Takes in the threads' misses, and clears them. False if another try would be no better.
  bool widen();
  /// What was learned has led nowhere.
  void forget();

private:
  bool keepClear(const Arrays &arrays, std::span<const HostValue> values);
  bool tighten(bool behindTables);

  std::vector<Operand *> guessing;
  double allowance = 0;
  /// Zero between launches.
  DeviceBlock misses;
  std::size_t roomForMisses = 0;
  int *missed = nullptr;
};

} // namespace looplift

#endif
