// Scopes: the stretches of a thread's run in which data may stay on the device.
#ifndef LOOPLIFT_HOST_SCOPES_H
#define LOOPLIFT_HOST_SCOPES_H

namespace looplift {

/// Makes the host current and forgets every mirror. `cause` is for the profile.
void returnAllToHost(const char *cause);
/// Does that if the clock has just chosen the host.
void endLostTrial();
/// For guards that call the runtime very often: residency may now cost more than it saves. Not
/// within a launch.
void reviewResidency(unsigned guards);

} // namespace looplift

#endif
