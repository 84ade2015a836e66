#include "host/scopes.h"

#include "cost/library_choice.h"
#include "cost/timed_choice.h"
#include "host/process.h"
#include "host/stacks.h"
#include "memory/coherence.h"
#include "memory/sharing.h"
#include "observe/statistics.h"
#include "support/entry.h"

#include <utility>

using namespace looplift;

__thread int looplift_scopes = 0;

namespace {

constinit thread_local bool keepsOnlySome = false;

void writeBackAll(const char *cause, Cause::Kind kind) {
  const Cause blame(cause, kind);
  const Service service;
  instance<Coherence>().writeBackAll();
}

void leave(const char *cause, Cause::Kind kind) {
  if (!anythingResident())
    return;
  const Entry entry;
  writeBackAll(cause, kind);
  instance<Coherence>().forgetAll();
}

/// See guards.h for calls from inside the runtime.
bool mayMove() { return anythingResident() && !Entry::isInside(); }

void closeScope() {
  leaveFrame();
  looplift_scopes = std::max(looplift_scopes - 1, 0);
}

} // namespace

void looplift::returnAllToHost(const char *cause) { leave(cause, Cause::Seen); }

void looplift::endLostTrial() {
  if (!timedChoice.givesUp())
    return;
  const Entry entry;
  returnAllToHost("the return to the host, which was quicker");
  timedChoice.noteReturned();
}

void looplift::reviewResidency(unsigned guards) {
  if (libraryChoice.isInSpell()) {
    const Entry entry;
    if (libraryChoice.noteGuards(guards))
      returnAllToHost("the end of BLAS and FFTW on the device");
  }
  if (timedChoice.isInTrial()) {
    const Entry entry;
    timedChoice.noteBusy();
  }
  endLostTrial();
}

void looplift_begin_scope_in(const void *frame) {
  if (!Entry::isInside())
    noteThread();
  enterFrame(frame);
  ++looplift_scopes;
}

void looplift_leave_scope() {
  closeScope();
  if (looplift_scopes > 0 || Entry::isInside())
    return;
  returnAllToHost("the end of a scope");
  if (std::exchange(keepsOnlySome, false)) {
    const Entry entry;
    instance<Sharing>().keepAll();
  }
}

void looplift_keep_only(const volatile void *address, std::size_t size) {
  const Entry entry;
  keepsOnlySome = true;
  instance<Sharing>().keepOnly(Span::of(address, size));
}

void looplift_end_program() {
  closeScope();
  if (looplift_scopes > 0 || !mayMove())
    return;
  looplift_wait();
  const Entry entry;
  instance<Coherence>().forgetAll();
}

int looplift_begin_unseen(const char *cause) {
  if (!Entry::isInside())
    leave(cause, Cause::Unseen);
  return std::exchange(looplift_scopes, 0);
}

void looplift_end_unseen(int token) { looplift_scopes = token; }

void looplift_abandon_scopes() {
  returnAllToHost("longjmp");
  looplift_scopes = 0;
  looplift_host_only = looplift_no_period;
  timedChoice.forgetTexts();
  retractAll();
}

void looplift_read_all(const char *cause) {
  if (!mayMove())
    return;
  const Entry entry;
  writeBackAll(cause, Cause::Unseen);
}

void looplift_wait() {
  if (!mayMove())
    return;
  const Entry entry;
  const Service service;
  if (startedDevice() != nullptr)
    backend::wait();
}
