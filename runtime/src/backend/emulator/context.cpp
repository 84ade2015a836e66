// swapcontext makes a system call for the signal mask, which costs many times the switch itself.
#include "backend/emulator/context.h"

#include <algorithm>

#ifdef __x86_64__

extern "C" void looplift_switch_stacks(void **from, void *to);

asm(R"(
  .pushsection .text
  .globl looplift_switch_stacks
  .hidden looplift_switch_stacks
  .type looplift_switch_stacks, @function
looplift_switch_stacks:
  .irp saved, rbp, rbx, r12, r13, r14, r15
  pushq %\saved
  .endr
  movq %rsp, (%rdi)
  movq %rsi, %rsp
  .irp saved, r15, r14, r13, r12, rbx, rbp
  popq %\saved
  .endr
  ret
  .size looplift_switch_stacks, . - looplift_switch_stacks
  .popsection
)");

namespace looplift::emulator {

void Context::prepare(std::span<char> stack, void (*entry)()) {
  // The saved registers, where the switch returns to, and a null return address for that.
  constexpr int registers = 6;
  void **const frame = reinterpret_cast<void **>(stack.data() + stack.size()) - registers - 2;
  std::fill_n(frame, registers + 2, nullptr);
  frame[registers] = reinterpret_cast<void *>(entry);
  stackPointer = static_cast<void *>(frame);
}

void Context::switchTo(Context &other) {
  looplift_switch_stacks(&stackPointer, other.stackPointer);
}

} // namespace looplift::emulator

#else

namespace looplift::emulator {

void Context::prepare(std::span<char> stack, void (*entry)()) {
  getcontext(&context);
  context.uc_stack = {stack.data(), 0, stack.size()};
  context.uc_link = nullptr;
  makecontext(&context, entry, 0);
}

void Context::switchTo(Context &other) { swapcontext(&context, &other.context); }

} // namespace looplift::emulator

#endif
