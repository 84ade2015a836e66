// The functions of wrapped_symbols.txt. The C and C++ libraries are not instrumented, so what such
// a call touches is checked as its caller's access.
#include "access.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <istream>
#include <sys/types.h>

using std::size_t;

#define LOAD(address, size) looplift::audit::check(LOOPLIFT_ACCESS(address, size, false))
#define STORE(address, size) looplift::audit::check(LOOPLIFT_ACCESS(address, size, true))

// NOLINTBEGIN(bugprone-macro-parentheses)
/// `checks` come after the call, and may use its `result`.
#define WRAP(Result, name, parameters, arguments, checks)                                          \
  Result __real_##name parameters;                                                                 \
  Result __wrap_##name parameters {                                                                \
    Result const result = __real_##name arguments;                                                 \
    checks;                                                                                        \
    return result;                                                                                 \
  }

/// Clang calls __tsan_memcpy in place of memcpy, and gcc leaves the call as it is.
#define WRAP_INTRINSIC(name, Source, checkSource)                                                  \
  void *__real_##name(void *to, Source from, size_t size);                                         \
  void *__wrap_##name(void *to, Source from, size_t size) {                                        \
    checkSource;                                                                                   \
    STORE(to, size);                                                                               \
    return __real_##name(to, from, size);                                                          \
  }                                                                                                \
  [[gnu::alias("__wrap_" #name)]] void *__tsan_##name(void *to, Source from, size_t size);
// NOLINTEND(bugprone-macro-parentheses)

namespace {

size_t bytesMoved(ssize_t result) { return std::max<ssize_t>(result, 0); }

} // namespace

extern "C" {

WRAP_INTRINSIC(memcpy, const void *, LOAD(from, size))
WRAP_INTRINSIC(memmove, const void *, LOAD(from, size))
WRAP_INTRINSIC(memset, int, )

WRAP(int, memcmp, (const void *one, const void *other, size_t size), (one, other, size),
     (LOAD(one, size), LOAD(other, size)))
[[gnu::alias("__wrap_memcmp")]] int __wrap_bcmp(const void *, const void *, size_t);

WRAP(size_t, strlen, (const char *text), (text), LOAD(text, result + 1))
WRAP(int, puts, (const char *text), (text), LOAD(text, __real_strlen(text) + 1))
WRAP(int, fputs, (const char *text, std::FILE *file), (text, file),
     LOAD(text, __real_strlen(text) + 1))

WRAP(size_t, fwrite, (const void *from, size_t size, size_t count, std::FILE *file),
     (from, size, count, file), LOAD(from, size *result))
WRAP(size_t, fread, (void *to, size_t size, size_t count, std::FILE *file), (to, size, count, file),
     STORE(to, size *result))
WRAP(ssize_t, write, (int file, const void *from, size_t size), (file, from, size),
     LOAD(from, bytesMoved(result)))
WRAP(ssize_t, read, (int file, void *to, size_t size), (file, to, size),
     STORE(to, bytesMoved(result)))
WRAP(ssize_t, pwrite, (int file, const void *from, size_t size, off_t at), (file, from, size, at),
     LOAD(from, bytesMoved(result)))
WRAP(ssize_t, pread, (int file, void *to, size_t size, off_t at), (file, to, size, at),
     STORE(to, bytesMoved(result)))

// libstdc++'s ostream::write and istream::read.
WRAP(void *, _ZNSo5writeEPKcl, (std::ostream * stream, const char *from, std::streamsize size),
     (stream, from, size), LOAD(from, bytesMoved(size)))
WRAP(void *, _ZNSi4readEPcl, (std::istream * stream, char *to, std::streamsize size),
     (stream, to, size), STORE(to, bytesMoved(stream->gcount())))
}
