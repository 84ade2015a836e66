#include "host/stacks.h"

#include "support/entry.h"

#include <array>
#include <pthread.h>
#include <unistd.h>

namespace looplift {
namespace {

/// A stack without a limit is said to reach down to the heap, which then grows into it.
constexpr std::size_t maxStackSize = std::size_t{1} << 38;

struct Stacks : ByteSet {};
struct DisplacedLocals : ByteSet {};

pthread_t mainThread;
bool mainStackIsDue = false;
thread_local bool threadIsNoted = false;

/// Locals beyond these count as unannounced.
thread_local std::array<Span, 128> locals;
thread_local std::size_t localCount = 0;

/// Suspended scopes count, since their frames are still there.
thread_local int framesEntered = 0;
thread_local Address outermostFrame = 0;

Span stackOf(pthread_t thread) {
  pthread_attr_t attributes;
  // If the system will not say, any memory may be a stack.
  if (pthread_getattr_np(thread, &attributes) != 0)
    return allMemory;
  void *bottom = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  const Address top = Span::of(bottom, size).end;
  return {top - std::min(size, maxStackSize), top};
}

struct ThreadStack {
  ThreadStack() {
    const Entry entry;
    span = stackOf(pthread_self());
    instance<Stacks>() |= span;
  }
  ThreadStack(const ThreadStack &) = delete;
  ThreadStack &operator=(const ThreadStack &) = delete;
  ~ThreadStack() {
    const Entry entry;
    if (span != allMemory)
      instance<Stacks>() = {instance<Stacks>() - span};
  }

  Span span;
};

} // namespace

void noteFirstThread() {
  if (gettid() != getpid())
    return;
  mainThread = pthread_self();
  mainStackIsDue = true;
  threadIsNoted = true;
}

void noteThread() {
  if (threadIsNoted)
    return;
  threadIsNoted = true;
  thread_local const ThreadStack stack;
}

const ByteSet &knownStacks() {
  if (mainStackIsDue)
    instance<Stacks>() |= stackOf(mainThread);
  mainStackIsDue = false;
  return instance<Stacks>();
}

void announceLocal(Span local) {
  if (localCount < locals.size())
    locals[localCount++] = local;
}

void retractLocal(Span local) {
  for (std::size_t index = localCount; index-- > 0;)
    if (locals[index].overlaps(local))
      locals[index] = locals[--localCount];
}

void enterFrame(const void *frame) {
  outermostFrame =
      std::max(framesEntered++ > 0 ? outermostFrame : 0, reinterpret_cast<Address>(frame));
}

void leaveFrame() { framesEntered = std::max(framesEntered - 1, 0); }

void retractAll() {
  localCount = 0;
  framesEntered = 0;
}

ByteSet unannounced(ByteSet onStack) {
  thread_local const Span own = stackOf(pthread_self());
  // A coroutine's frame may lie on another stack, and then says nothing of this one.
  if (framesEntered > 0 && own != allMemory && own.begin < outermostFrame)
    onStack = onStack - Span{outermostFrame, own.end};
  for (const Span local : std::span(locals).first(localCount))
    onStack = onStack - local;
  return onStack;
}

bool liesInOwnFrames(Span bytes) {
  const auto innermost = reinterpret_cast<Address>(__builtin_frame_address(0));
  return framesEntered > 0 && innermost <= bytes.begin && bytes.end <= outermostFrame &&
         outermostFrame - innermost < maxStackSize;
}

ByteSet &displacedLocals() { return instance<DisplacedLocals>(); }

} // namespace looplift
