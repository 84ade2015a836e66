// The runtime's own `operator new` and `operator delete`. They go past those of the program.
//   void *operator new(std::size_t size) { ++calls; return std::malloc(size); }
// isolate.cmake renames them, so that nothing but the runtime calls them.
#include <cstdlib>
#include <new>

extern "C" {
void *__libc_malloc(std::size_t size);
void __libc_free(void *block);
/// Null without LeakSanitizer, which must find the pointers that the runtime's blocks hold.
[[gnu::weak]] void __lsan_disable();
}

void *operator new(std::size_t size, const std::nothrow_t & /*tag*/) noexcept {
  return __lsan_disable != nullptr ? std::malloc(size) : __libc_malloc(size);
}

void operator delete(void *block) noexcept {
  __lsan_disable != nullptr ? std::free(block) : __libc_free(block);
}

void *operator new(std::size_t size) {
  if (void *block = operator new(size, std::nothrow))
    return block;
  throw std::bad_alloc();
}

void *operator new[](std::size_t size) { return operator new(size); }
void *operator new[](std::size_t size, const std::nothrow_t &tag) noexcept {
  return operator new(size, tag);
}
void operator delete(void *block, std::size_t /*size*/) noexcept { operator delete(block); }
void operator delete[](void *block) noexcept { operator delete(block); }
void operator delete[](void *block, std::size_t /*size*/) noexcept { operator delete(block); }
