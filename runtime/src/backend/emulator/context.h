// Where a fiber, or the code that runs fibers, has stopped.
#ifndef LOOPLIFT_BACKEND_EMULATOR_CONTEXT_H
#define LOOPLIFT_BACKEND_EMULATOR_CONTEXT_H

#include <span>
#include <ucontext.h>

namespace looplift::emulator {

class Context {
public:
  /// A switch to it will call `entry`, which must not return. The stack's end is aligned to 16.
  void prepare(std::span<char> stack, void (*entry)());
  /// Stops here until something switches back.
  void switchTo(Context &other);

private:
#ifdef __x86_64__
  void *stackPointer = nullptr;
#else
  ucontext_t context{};
#endif
};

} // namespace looplift::emulator

#endif
