// The functions that code compiled with -fsanitize=thread calls before each load and store, in
// place of ThreadSanitizer's own. A kernel's accesses go to the race check, and the host's to the
// audit of guards.
#include "device_bytes.h"
#include "host_accesses.h"
#include "memory/coherence.h"
#include "races.h"
#include "support/entry.h"

#include <utility>

namespace looplift::audit {
namespace {

class Auditor final : public emulator::Observer {
public:
  void synchronised() override { races.forget(); }
  void loaded(Span span) override {
    checkKernelAccess({span, false, nullptr}, *emulator::currentTurn);
  }
  void replaced(Span span) override { bytes.noteReplaced(span); }
  void consulted(Span span) override { bytes.noteLoaded(span); }
  void fetched(Span span) override { bytes.noteFetched(span); }

  void checkKernelAccess(const Access &access, const emulator::Turn &turn) {
    const bool isShared = Span{emulator::sharedBegin, emulator::sharedEnd}.contains(access.bytes);
    if (!isShared && !bytes.mayHold(access.bytes))
      return;
    // The checks' own calls of memcpy are not the kernel's.
    emulator::Turn *const paused = std::exchange(emulator::currentTurn, nullptr);
    races.check(access, turn, isShared);
    if (!isShared && access.stores)
      bytes.noteStored(access.bytes);
    else if (!isShared)
      bytes.noteLoaded(access.bytes);
    emulator::currentTurn = paused;
  }

private:
  Races races;
  DeviceBytes &bytes = instance<DeviceBytes>();
};

/// Out of line and with its parts in registers, so that the accesses that need nothing stay cheap.
[[gnu::noinline]] void examine(Span bytes, bool stores, const void *code) {
  if (const emulator::Turn *turn = emulator::currentTurn)
    instance<Auditor>().checkKernelAccess({bytes, stores, code}, *turn);
  else if (!bytes.empty())
    checkHostAccess({bytes, stores, code});
}

[[gnu::always_inline]] inline bool needsExamining(Span bytes) {
  const emulator::Turn *const turn = emulator::currentTurn;
  if (turn == nullptr)
    return anythingResident() && !Entry::isInside();
  const bool isLocal = reinterpret_cast<Address>(__builtin_frame_address(0)) <= bytes.begin &&
                       bytes.begin < turn->stackTop;
  return !isLocal && turn->ordering != emulator::Ordering::Unchecked;
}

[[gnu::always_inline]] inline void checkInline(Access access) {
  if (needsExamining(access.bytes))
    examine(access.bytes, access.stores, access.code);
}

} // namespace

void check(const Access &access) {
  // A static C library calls memcpy before there are thread-local variables.
  if (emulator::observer != nullptr)
    checkInline(access);
}

} // namespace looplift::audit

#define LOAD(address, size) looplift::audit::checkInline(LOOPLIFT_ACCESS(address, size, false))
#define STORE(address, size) looplift::audit::checkInline(LOOPLIFT_ACCESS(address, size, true))

#define HOOKS(prefix, size)                                                                        \
  void prefix##read##size(void *address) { LOAD(address, size); }                                  \
  void prefix##write##size(void *address) { STORE(address, size); }

extern "C" {

void __tsan_init() {
  looplift::emulator::observer = &looplift::instance<looplift::audit::Auditor>();
}

HOOKS(__tsan_, 1)
HOOKS(__tsan_, 2)
HOOKS(__tsan_, 4)
HOOKS(__tsan_, 8)
HOOKS(__tsan_, 16)
HOOKS(__tsan_unaligned_, 2)
HOOKS(__tsan_unaligned_, 4)
HOOKS(__tsan_unaligned_, 8)
HOOKS(__tsan_unaligned_, 16)

void __tsan_read_range(void *address, std::size_t size) { LOAD(address, size); }
void __tsan_write_range(void *address, std::size_t size) { STORE(address, size); }
void __tsan_vptr_read(void *address) { LOAD(address, sizeof(void *)); }
void __tsan_vptr_update(void *address, void * /*table*/) { STORE(address, sizeof(void *)); }
}
