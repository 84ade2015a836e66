// Stands in front of the allocator: for the program as the functions of wrapped_symbols.txt, and
// for its shared libraries as hooks.
#include "host/exposure.h"
#include "host/guards.h"
#include "host/ownership.h"
#include "host/scopes.h"
#include "memory/sharing.h"

#include <malloc.h>
#include <new>

using namespace looplift;

extern "C" {
void __real_free(void *block);
void *__real_realloc(void *block, std::size_t size);
void *__real_calloc(std::size_t count, std::size_t size);
void __real__ZdlPv(void *block);
}

namespace {

/// Who has defined `malloc`, its relatives and `operator delete`.
struct Allocator {
  Allocator() {
    const std::string_view sizer =
        definerOf(reinterpret_cast<void *>(&malloc_usable_size), "malloc_usable_size");
    hasSizes = definerOf(reinterpret_cast<void *>(&__real_free), "free") == sizer &&
               definerOf(reinterpret_cast<void *>(&malloc), "malloc") == sizer &&
               definerOf(reinterpret_cast<void *>(&__real_calloc), "calloc") == sizer &&
               definerOf(reinterpret_cast<void *>(&__real_realloc), "realloc") == sizer;
    const std::string_view deleter = definerOf(reinterpret_cast<void *>(&__real__ZdlPv), "_ZdlPv");
    const std::string_view name = deleter.substr(deleter.rfind('/') + 1);
    deleteCallsFree = name.starts_with("libstdc++.") || name.starts_with("libc++");
    deleteHasSizes = deleteCallsFree || (deleter == sizer && name.starts_with("lib"));
  }

  bool hasSizes;
  bool deleteCallsFree;
  /// Its blocks are malloc's.
  bool deleteHasSizes;
};

const Allocator &allocator() {
  static constinit std::atomic<const Allocator *> known = nullptr;
  if (known.load(std::memory_order_acquire) == nullptr) {
    const Entry entry;
    known = &instance<Allocator>();
  }
  return *known.load(std::memory_order_acquire);
}

bool concernsMirrors(const void *block) {
  return (anythingResident() || Sharing::anyDeclared() || anyExposed()) && block != nullptr &&
         !Entry::isInside();
}

void release(void *block, std::size_t size) {
  if (concernsMirrors(block))
    releaseBytes(Span::of(block, size));
}

void releaseWhole(void *block) {
  if (concernsMirrors(block) && allocator().hasSizes)
    releaseBytes(Span::of(block, malloc_usable_size(block)));
}

void releaseObject(void *block) {
  if (!concernsMirrors(block))
    return;
  if (allocator().deleteHasSizes)
    releaseWhole(block);
  else
    returnAllToHost("the program's own operator delete");
}

void *reallocate(void *(*real)(void *, std::size_t), void *block, std::size_t size) {
  if (concernsMirrors(block) && allocator().hasSizes)
    looplift_read_for(nullptr, block, malloc_usable_size(block));
  const bool wasExposed = !Entry::isInside() && isExposed(Span::of(block, 1));
  releaseWhole(block);
  void *moved = real(block, size);
  releaseWhole(moved);
  // If it has not moved, the library's pointer still works.
  if (wasExposed)
    looplift_expose_block("realloc", moved);
  return moved;
}

/// While a wrapped `operator delete` runs: its block, which the `free` within need not look up
/// again.
constinit thread_local void *beingDeleted = nullptr;

void onFree(void (*real)(void *), void *block) {
  if (hookMatters() && block != beingDeleted)
    releaseWhole(block);
  real(block);
}

void *onRealloc(void *(*real)(void *, std::size_t), void *block, std::size_t size) {
  return hookMatters() ? reallocate(real, block, size) : real(block, size);
}

constinit thread_local void *lastAllocated = nullptr;

/// A Possible box may have mirrored these bytes while they were free, and a library has no guards.
template <class... Sizes> void *onAllocation(void *(*real)(Sizes...), Sizes... sizes) {
  void *block = real(sizes...);
  if (hookMatters())
    releaseWhole(lastAllocated = block);
  return block;
}

/// Whether the `malloc` within a wrapped `operator new` has done its work.
bool mallocHookSaw(const void *block) {
  return hookMatters() && block == std::exchange(lastAllocated, nullptr) &&
         allocator().deleteCallsFree;
}

template <class... Alignment>
void *onNew(void *(*real)(std::size_t, Alignment...), std::size_t size, Alignment... alignment) {
  void *block = real(size, alignment...);
  if (hookMatters())
    release(block, size);
  return block;
}

template <class... Alignment>
void onDelete(void (*real)(void *, Alignment...), void *block, Alignment... alignment) {
  if (hookMatters())
    releaseObject(block);
  real(block, alignment...);
}

template <class... Alignment>
void onSizedDelete(void (*real)(void *, std::size_t, Alignment...), void *block, std::size_t size,
                   Alignment... alignment) {
  if (hookMatters())
    release(block, size);
  real(block, size, alignment...);
}

} // namespace

bool looplift::blocksHaveSizes() { return allocator().hasSizes; }

std::vector<Hook> looplift::allocatorHooks() {
  using std::align_val_t;
  using std::size_t;
  constexpr Callers libraries = Callers::Others;
  std::vector hooks{hook<onFree>("free", libraries), hook<onRealloc>("realloc", libraries),
                    hook<&onAllocation<size_t>>("malloc", libraries),
                    hook<&onAllocation<size_t, size_t>>("calloc", libraries),
                    hook<&onAllocation<size_t, size_t>>("aligned_alloc", libraries)};
  if (allocator().deleteCallsFree)
    return hooks;
  hooks.insert(hooks.end(),
               {hook<&onNew<>>("_Znwm", libraries), hook<&onNew<>>("_Znam", libraries),
                hook<&onNew<align_val_t>>("_ZnwmSt11align_val_t", libraries),
                hook<&onDelete<>>("_ZdlPv", libraries), hook<&onDelete<>>("_ZdaPv", libraries),
                hook<&onDelete<align_val_t>>("_ZdlPvSt11align_val_t", libraries),
                hook<&onSizedDelete<>>("_ZdlPvm", libraries),
                hook<&onSizedDelete<>>("_ZdaPvm", libraries),
                hook<&onSizedDelete<align_val_t>>("_ZdlPvmSt11align_val_t", libraries)});
  return hooks;
}

// GNU ld wraps a shared library's references too, where they name no version, as libc++'s do. It
// then refuses an executable whose wrappers are hidden.
#define WRAPPER [[gnu::visibility("protected")]]

#define WRAP_DELETE(symbol, parameters, arguments, forget)                                         \
  void __real_##symbol parameters;                                                                 \
  WRAPPER void __wrap_##symbol parameters {                                                        \
    if (!concernsMirrors(block))                                                                   \
      return __real_##symbol arguments;                                                            \
    forget;                                                                                        \
    beingDeleted = block;                                                                          \
    __real_##symbol arguments;                                                                     \
    beingDeleted = nullptr;                                                                        \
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
  WRAPPER void *__wrap_##symbol parameters {                                                       \
    void *block = __real_##symbol arguments;                                                       \
    if (!mallocHookSaw(block))                                                                     \
      release(block, size);                                                                        \
    return block;                                                                                  \
  }

#define WRAP_NEWS(prefix)                                                                          \
  WRAP_NEW(prefix, (std::size_t size), (size))                                                     \
  WRAP_NEW(prefix##St11align_val_t, (std::size_t size, std::align_val_t alignment),                \
           (size, alignment))

extern "C" {

WRAP_NEWS(_Znwm)
WRAP_NEWS(_Znam)
WRAP_DELETES(_ZdlPv)
WRAP_DELETES(_ZdaPv)

WRAPPER void __wrap_free(void *block) {
  releaseWhole(block);
  __real_free(block);
}

WRAPPER void *__wrap_realloc(void *block, std::size_t size) {
  return reallocate(__real_realloc, block, size);
}

WRAPPER void *__wrap_reallocarray(void *block, std::size_t count, std::size_t size) {
  std::size_t bytes = 0;
  return __wrap_realloc(block, __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes);
}

/// As for operator new.
WRAPPER void *__wrap_calloc(std::size_t count, std::size_t size) {
  void *block = __real_calloc(count, size);
  releaseWhole(block);
  return block;
}
}
