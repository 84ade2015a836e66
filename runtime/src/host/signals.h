// Keeps the program's signal handlers out of the runtime.
//   void onInterrupt(int) { save(field); exit(1); }       // may land in the middle of a launch
// Each handler is called through a function that first asks whether its thread is in the runtime.
// If so, the signal stays pending until the thread leaves. Faults and abort() cannot wait, and
// handlers that shared libraries install are not seen.
#ifndef LOOPLIFT_HOST_SIGNALS_H
#define LOOPLIFT_HOST_SIGNALS_H

namespace looplift {

/// Called once, before the program's constructors.
void interceptSignalHandlers();

} // namespace looplift

#endif
