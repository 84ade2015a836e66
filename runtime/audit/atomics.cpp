// Under -fsanitize=thread, gcc turns each atomic operation into a call. These check it as an access
// and carry it out, in the strictest order whichever is asked for.
#include <cstddef>
#include <cstdint>

extern "C" {
void __tsan_read_range(void *address, std::size_t size);
void __tsan_write_range(void *address, std::size_t size);
}

// NOLINTBEGIN(bugprone-macro-parentheses, readability-non-const-parameter)
#define UPDATE(bits, T, name, builtin)                                                             \
  T __tsan_atomic##bits##_##name(T *cell, T value, int /*order*/) {                                \
    __tsan_write_range(cell, sizeof(T));                                                           \
    return builtin(cell, value, __ATOMIC_SEQ_CST);                                                 \
  }

#define COMPARE_EXCHANGE(bits, T, strength)                                                        \
  bool __tsan_atomic##bits##_compare_exchange_##strength(T *cell, T *expected, T value, int,       \
                                                         int) {                                    \
    __tsan_write_range(cell, sizeof(T));                                                           \
    return __atomic_compare_exchange_n(cell, expected, value, false, __ATOMIC_SEQ_CST,             \
                                       __ATOMIC_SEQ_CST);                                          \
  }

#define OPERATIONS(bits, T)                                                                        \
  T __tsan_atomic##bits##_load(T *cell, int /*order*/) {                                           \
    __tsan_read_range(cell, sizeof(T));                                                            \
    return __atomic_load_n(cell, __ATOMIC_SEQ_CST);                                                \
  }                                                                                                \
  void __tsan_atomic##bits##_store(T *cell, T value, int /*order*/) {                              \
    __tsan_write_range(cell, sizeof(T));                                                           \
    __atomic_store_n(cell, value, __ATOMIC_SEQ_CST);                                               \
  }                                                                                                \
  UPDATE(bits, T, exchange, __atomic_exchange_n)                                                   \
  UPDATE(bits, T, fetch_add, __atomic_fetch_add)                                                   \
  UPDATE(bits, T, fetch_sub, __atomic_fetch_sub)                                                   \
  UPDATE(bits, T, fetch_and, __atomic_fetch_and)                                                   \
  UPDATE(bits, T, fetch_or, __atomic_fetch_or)                                                     \
  UPDATE(bits, T, fetch_xor, __atomic_fetch_xor)                                                   \
  UPDATE(bits, T, fetch_nand, __atomic_fetch_nand)                                                 \
  COMPARE_EXCHANGE(bits, T, strong)                                                                \
  COMPARE_EXCHANGE(bits, T, weak)

extern "C" {

OPERATIONS(8, std::uint8_t)
OPERATIONS(16, std::uint16_t)
OPERATIONS(32, std::uint32_t)
OPERATIONS(64, std::uint64_t)
// NOLINTEND(bugprone-macro-parentheses, readability-non-const-parameter)

void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*order*/) {}
}
