// Calls a function of a library that is loaded at run time, whose parameters are all integers,
// enumerations or pointers. Linux passes each of those in a register or a slot of 8 bytes, and the
// caller clears the stack, so one signature serves them all.
#ifndef LOOPLIFT_BACKEND_WIDE_CALL_H
#define LOOPLIFT_BACKEND_WIDE_CALL_H

#include <array>
#include <cstdint>
#include <tuple>

namespace looplift::backend {

class WideCall {
public:
  template <class... Values> explicit WideCall(void *function, Values... values) : code(function) {
    (add(values), ...);
  }

  void add(std::int64_t number) { words.at(count++) = number; }
  template <class T> void add(T *pointer) { add(reinterpret_cast<std::int64_t>(pointer)); }
  void add(std::nullptr_t) { add(std::int64_t{0}); }

  template <class Result> [[nodiscard]] Result returning() const {
    return std::apply(
        [&](auto... all) { return reinterpret_cast<Result (*)(decltype(all)...)>(code)(all...); },
        words);
  }

private:
  void *code;
  std::array<std::int64_t, 16> words{};
  std::size_t count = 0;
};

} // namespace looplift::backend

#endif
