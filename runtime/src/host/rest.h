// While the runtime would decline every site of a thread, it can do without hearing of them. Then a
// function that may launch runs a copy of its body that has no sites, and calls clones.
//   void step(void) { LOOPLIFT_MAY_REST(for_now, 1); if (looplift_is_resting()) { ... } else { ...
//   } }
// Such a call is a host-only period, so a rest may last until it returns.
#ifndef LOOPLIFT_HOST_REST_H
#define LOOPLIFT_HOST_REST_H

namespace looplift {

/// Neither does anything while sites are being counted or checked. `time` is one of now()'s.
void restUntil(double time);
void restForGood();

} // namespace looplift

#endif
