// The functions of wrapped_symbols.txt, which the linker puts in front of the allocator's.
//   free(scratch); other = malloc(n);       // often the same address, with new contents
#include "host/guards.h"
#include "host/scopes.h"
#include "memory/coherence.h"
#include "memory/sharing.h"
#include "support/entry.h"

#include <cstring>
#include <dlfcn.h>
#include <malloc.h>
#include <new>
#include <string>

using namespace looplift;

extern "C" {
void __real_free(void *block);
void *__real_realloc(void *block, std::size_t size);
void *__real_calloc(std::size_t count, std::size_t size);
int __real_munmap(void *address, std::size_t size);
void __real__ZdlPv(void *block);
}

namespace {

bool concernsMirrors(const void *block) {
  return (anythingResident() || Sharing::anyDeclared()) && block != nullptr && !Entry::isInside();
}

void release(void *block, std::size_t size) {
  if (concernsMirrors(block))
    releaseBytes(Span::of(block, size));
}

void releaseWhole(void *block) {
  if (concernsMirrors(block))
    releaseBytes(Span::of(block, malloc_usable_size(block)));
}

/// False if the program has replaced operator delete: then malloc knows nothing of its blocks.
bool deleteIsStandard() {
  const Entry entry;
  Dl_info found{};
  if (dladdr(reinterpret_cast<void *>(&__real__ZdlPv), &found) == 0)
    return false;
  const char *slash = std::strrchr(found.dli_fname, '/');
  const std::string_view library = slash != nullptr ? slash + 1 : found.dli_fname;
  return std::ranges::any_of(std::array{"libstdc++.", "libc++", "libasan.", "libtsan."},
                             [&](const char *name) { return library.starts_with(name); });
}

void releaseObject(void *block) {
  if (!concernsMirrors(block))
    return;
  static const bool isStandard = deleteIsStandard();
  if (isStandard)
    releaseWhole(block);
  else
    returnAllToHost("the program's own operator delete");
}

} // namespace

#define WRAP_DELETE(symbol, parameters, arguments, forget)                                         \
  void __real_##symbol parameters;                                                                 \
  void __wrap_##symbol parameters {                                                                \
    forget;                                                                                        \
    __real_##symbol arguments;                                                                     \
  }

#define WRAP_DELETES(prefix)                                                                       \
  WRAP_DELETE(prefix, (void *block), (block), releaseObject(block))                                \
  WRAP_DELETE(prefix##m, (void *block, std::size_t size), (block, size), release(block, size))     \
  WRAP_DELETE(prefix##St11align_val_t, (void *block, std::align_val_t alignment),                  \
              (block, alignment), releaseObject(block))                                            \
  WRAP_DELETE(prefix##mSt11align_val_t,                                                            \
              (void *block, std::size_t size, std::align_val_t alignment),                         \
              (block, size, alignment), release(block, size))

// A Possible box may have mirrored these bytes while they were free, and constructors have no
// guards.
#define WRAP_NEW(symbol, parameters, arguments)                                                    \
  void *__real_##symbol parameters;                                                                \
  void *__wrap_##symbol parameters {                                                               \
    void *block = __real_##symbol arguments;                                                       \
    release(block, size);                                                                          \
    return block;                                                                                  \
  }

#define WRAP_NEWS(prefix)                                                                          \
  WRAP_NEW(prefix, (std::size_t size), (size))                                                     \
  WRAP_NEW(prefix##St11align_val_t, (std::size_t size, std::align_val_t alignment),                \
           (size, alignment))

// These members of std::string are in the shared library, whose own calls are not wrapped.
#define WRAP_STRING(member, parameters, arguments)                                                 \
  WRAP_DELETE(_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE##member, parameters,           \
              arguments, release(text->data(), text->capacity() + 1))

extern "C" {

WRAP_NEWS(_Znwm)
WRAP_NEWS(_Znam)
WRAP_DELETES(_ZdlPv)
WRAP_DELETES(_ZdaPv)
WRAP_STRING(D1Ev, (std::string * text), (text))
WRAP_STRING(D2Ev, (std::string * text), (text))
WRAP_STRING(10_M_disposeEv, (std::string * text), (text))
WRAP_STRING(10_M_destroyEm, (std::string * text, std::size_t size), (text, size))

void __wrap_free(void *block) {
  releaseWhole(block);
  __real_free(block);
}

void *__wrap_realloc(void *block, std::size_t size) {
  if (concernsMirrors(block))
    looplift_read(block, malloc_usable_size(block));
  releaseWhole(block);
  void *moved = __real_realloc(block, size);
  releaseWhole(moved);
  return moved;
}

void *__wrap_reallocarray(void *block, std::size_t count, std::size_t size) {
  std::size_t bytes = 0;
  return __wrap_realloc(block, __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes);
}

/// As for operator new.
void *__wrap_calloc(std::size_t count, std::size_t size) {
  void *block = __real_calloc(count, size);
  releaseWhole(block);
  return block;
}

/// A shared mapping's contents outlive it.
int __wrap_munmap(void *address, std::size_t size) {
  if (concernsMirrors(address))
    looplift_read(address, size);
  release(address, size);
  return __real_munmap(address, size);
}
}
