#include "host/stacks.h"

#include "memory/sharing.h"
#include "support/entry.h"

#include <array>
#include <pthread.h>
#include <unistd.h>

namespace looplift {
namespace {

/// A stack without a limit is said to reach down to the heap, which then grows into it.
constexpr std::size_t maxStackSize = std::size_t{1} << 38;
/// In a caller's frame, fewer bytes than this may be an argument or a temporary, without guards.
constexpr std::size_t fewestCallersBytes = 256;

struct Stacks : ByteSet {};
struct DisplacedLocals : ByteSet {};

pthread_t mainThread;
bool mainStackIsDue = false;
thread_local bool isFirstThread = false;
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

Span ownStack() {
  thread_local const Span own = stackOf(pthread_self());
  return own;
}

Span innermostFrame() { return Span::of(__builtin_frame_address(0), 1); }

struct ThreadStack {
  ThreadStack() {
    const Entry entry;
    span = ownStack();
    instance<Stacks>() |= span;
    Sharing::reconsider();
  }
  ThreadStack(const ThreadStack &) = delete;
  ThreadStack &operator=(const ThreadStack &) = delete;
  ~ThreadStack() {
    const Entry entry;
    if (span != allMemory)
      instance<Stacks>() = {instance<Stacks>() - span};
    Sharing::reconsider();
  }

  Span span;
};

} // namespace

void noteFirstThread() {
  if (gettid() != getpid())
    return;
  mainThread = pthread_self();
  mainStackIsDue = true;
  isFirstThread = true;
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

bool runsOnKnownStack() { return ownStack().contains(innermostFrame()); }

ByteSet unannounced(ByteSet onStack) {
  // The callers on any other thread are a library's, and hold only arguments. A fiber's stack may
  // itself be a local, or lie in a caller's frame.
  const Span callers{outermostFrame, ownStack().end};
  if (isFirstThread && framesEntered > 0 && ownStack() != allMemory &&
      innermostFrame().end < callers.begin && (onStack & callers).bytes() >= fewestCallersBytes)
    onStack = onStack - callers;
  for (const Span local : std::span(locals).first(localCount))
    if (!local.contains(innermostFrame()))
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
