// Scopes: the stretches of a thread's run in which data may stay on the device.
#ifndef LOOPLIFT_HOST_SCOPES_H
#define LOOPLIFT_HOST_SCOPES_H

namespace looplift {

/// The scopes that this thread has open, and has not suspended.
inline constinit thread_local int scopeDepth = 0;

/// Makes the host current and forgets every mirror. `cause` is for the profile.
void returnAllToHost(const char *cause);

} // namespace looplift

#endif
