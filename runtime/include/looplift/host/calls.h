/* For calls to BLAS and FFTW. Each goes to a relay of the same signature, at the top of its source,
 * which offers it to the runtime and calls the library if that declines.
 *   LOOPLIFT_RELAY(looplift_cblas_dscal_12, cblas_dscal)(n, 0.5, x, 1); */
#ifndef LOOPLIFT_CALLS_H
#define LOOPLIFT_CALLS_H

#pragma GCC system_header

#include "host.h"

#ifdef __cplusplus
extern "C" {
#endif

struct looplift_call {
  const char *name;
  /* A letter for the result and for each parameter: see ir/LibraryCall.h in the translator. */
  const char *types;
  const char *file;
  int line;
  const char *host_reason; /* Null if the call may go to the device. */
  void *state;
  void *host_plan; /* A plan here that no device will ever run. */
};

/* A call whose sizes multiply to less stays on the host, and nobody counts its runs. */
extern unsigned long looplift_least_call;

/* The call's own arguments follow. Each returns 1 if the call is done and any result is stored.
 * Otherwise it has made current what the library will touch. */
LOOPLIFT_CALL int looplift_offer_blas(struct looplift_call *call, void *result, ...);
LOOPLIFT_CALL int looplift_offer_fftw(struct looplift_call *call, void *result, ...);
/* After one of FFTW's planners has returned. */
LOOPLIFT_CALL void looplift_note_plan(struct looplift_call *call, void *plan, ...);

#ifdef __cplusplus
}
#endif

#ifdef LOOPLIFT_GUARDS_H

#define LOOPLIFT_RELAY(relay, ...) ((__typeof__(&__VA_ARGS__))(void (*)(void))relay)
#define LOOPLIFT_RELAY_FUNCTION static __inline__ __attribute__((__unused__))

/* Whether a call whose sizes have that product need not be offered. */
LOOPLIFT_QUICK int looplift_is_brief_call(unsigned long size) {
  return !looplift_resident && size < __atomic_load_n(&looplift_least_call, __ATOMIC_RELAXED);
}

LOOPLIFT_QUICK int looplift_is_host_plan(struct looplift_call *call, void *plan) {
  return !looplift_resident && plan == __atomic_load_n(&call->host_plan, __ATOMIC_RELAXED);
}

/* An offer may have launched, between a guard of the caller's and the access that it serves. */
LOOPLIFT_QUICK int looplift_is_taken(int answer) {
  if (LOOPLIFT_RARELY(looplift_holds))
    looplift_take_holds_back(looplift_holds);
  return answer;
}

#endif

#endif
