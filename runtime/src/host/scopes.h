// Scopes: the stretches of a thread's run in which data may stay on the device.
#ifndef LOOPLIFT_HOST_SCOPES_H
#define LOOPLIFT_HOST_SCOPES_H

namespace looplift {

/// Makes the host current and forgets every mirror. `cause` is for the profile.
void returnAllToHost(const char *cause);

} // namespace looplift

#endif
