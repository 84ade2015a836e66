// First guesses at a site's times, in seconds, from its counted work. They are for a fast host and
// a modest device, so that a gain which they promise is there on any machine.
#ifndef LOOPLIFT_COST_ESTIMATES_H
#define LOOPLIFT_COST_ESTIMATES_H

#include "looplift/launch/launch.h"

namespace looplift {

enum class Side : std::uint8_t {
  Host,
  /// The device, if running on the host would take a copy.
  WithData,
  Device,
};

namespace estimate {

/// A run that would gain less than this never starts the device.
double shortRun();
/// A gain that is worth waiting for the device to start.
double startUp();

double onHost(const Work &work);
/// `hostSeconds` is given where a trial will test the guess, which may then be bolder. If it is
/// more than the count can explain, it shows that there is more work.
double onDevice(const Work &work, double hostSeconds = 0);
/// The share of `hostSeconds` that the site's inspector would take.
double inspection(const Work &work, double hostSeconds);
double roundTrip(double bytes);
/// To fault in fresh memory.
double firstTouch(double bytes);

/// OpenMP's, or 1.
int hostThreads();
/// While this thread weighs an `omp for`, the size of its team; afterwards zero.
void setTeam(int threads);

inline bool isBrief(const Work &work) { return work.operations < double{looplift_brief_work}; }

} // namespace estimate
} // namespace looplift

#endif
