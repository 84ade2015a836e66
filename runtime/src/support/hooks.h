// Puts a function in front of one that loaded code calls by name, by changing the caller's global
// offset table. Unlike the linker's --wrap, this reaches into shared libraries.
//   std::wstring line(80, L' ');       // libstdc++ calls free() from its own code
// It needs no symbol to be exported, so it works from a library that was loaded last, and whatever
// allocator or other hook was there before is still called.
#ifndef LOOPLIFT_SUPPORT_HOOKS_H
#define LOOPLIFT_SUPPORT_HOOKS_H

#include "support/byte_set.h"

#include <array>
#include <string_view>
#include <utility>

namespace looplift {

/// Loaded objects: the executable and the shared libraries.
enum class Callers : std::uint8_t {
  /// All but the one that this runtime is linked into.
  Others,
  All,
};

struct Hook {
  /// Callers may be bound to so many different definitions of a symbol.
  static constexpr std::size_t maxTargets = 8;
  using Addresses = std::array<Address, maxTargets>;

  std::string_view symbol;
  Callers callers;
  /// Each calls the hook's function with the target of the same index. Zero is no target yet.
  Addresses thunks;
  Addresses *targets;
};

/// Set before the first hook is.
inline constinit Span dynamicLinker;

template <auto function> struct Thunks;
template <class Result, class... Parameters,
          Result (*function)(Result (*)(Parameters...), Parameters...)>
struct Thunks<function> {
  template <std::size_t index> static Result call(Parameters... arguments) {
    const auto target = reinterpret_cast<Result (*)(Parameters...)>(targets[index]);
    // The dynamic linker calls through the stubs of an executable that is not position independent.
    // It may be allocating this library's thread-local variables, which the function would use.
    if (dynamicLinker.contains(Span::of(__builtin_return_address(0), 1)))
      return target(arguments...);
    return intercept(target, arguments...);
  }
  /// Inlined, it might look up those variables ahead of the test.
  [[gnu::noinline]] static Result intercept(Result (*target)(Parameters...),
                                            Parameters... arguments) {
    return function(target, arguments...);
  }
  template <std::size_t... index> static Hook::Addresses all(std::index_sequence<index...>) {
    return {reinterpret_cast<Address>(&call<index>)...};
  }

  static inline constinit Hook::Addresses targets{};
};

/// `function` takes what would have been called, and then its arguments.
template <auto function> Hook hook(std::string_view symbol, Callers callers) {
  return {symbol, callers, Thunks<function>::all(std::make_index_sequence<Hook::maxTargets>()),
          &Thunks<function>::targets};
}

struct Hooked {
  bool anyNew = false;
  /// False if some call still goes past its hook.
  bool complete = true;
};

/// Leaves out the dynamic linker, the GPU's driver, and calls that are hooked already. Needs the
/// runtime's lock.
Hooked installHooks(std::span<const Hook> hooks);
/// Only in the object that this runtime is linked into. It does not call `malloc`, since
/// the program's own may not be ready.
void installOwnHooks(std::span<const Hook> hooks);
/// Whether the object that this runtime is linked into needs any of these from another.
bool ownCodeImports(std::initializer_list<std::string_view> symbols);
ByteSet bytesOfObjects();
/// Grows whenever an object is loaded.
std::uint64_t objectsLoaded();
/// The path of the object that defines a function, given its address and its symbol.
std::string_view definerOf(const void *function, const char *symbol);

} // namespace looplift

#endif
