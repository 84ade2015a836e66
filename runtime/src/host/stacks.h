// Which memory is on a stack, and which of that is a local that the program has announced.
//   void pass(void) { float work[N]; ...nest... }       // the next call has other data there
// Stack memory that is not announced may end at any time, so it is not mirrored past a launch.
#ifndef LOOPLIFT_HOST_STACKS_H
#define LOOPLIFT_HOST_STACKS_H

#include "support/byte_set.h"

namespace looplift {

/// Called once by the thread that loads the runtime. Its stack is looked up only when it is needed.
void noteFirstThread();
/// Called by each thread that may launch.
void noteThread();
/// Needs the runtime's lock.
const ByteSet &knownStacks();

void announceLocal(Span local);
void retractLocal(Span local);
/// The stack from `frame` up lasts until the matching leaveFrame().
void enterFrame(const void *frame);
void leaveFrame();
/// After `longjmp`, no local and no frame is known to be live.
void retractAll();
/// False on a stack that the program has made, as for a fiber. Any memory may then be a local.
bool runsOnKnownStack();
/// Takes out of one array's bytes what this thread knows to be live, and to have guards.
ByteSet unannounced(ByteSet onStack);
/// Whether it lies on this thread's stack, within the frame of the outermost scope or below it.
bool liesInOwnFrames(Span bytes);
/// Locals that lie elsewhere, having been built in a result's place. Needs the runtime's lock.
ByteSet &displacedLocals();

} // namespace looplift

#endif
